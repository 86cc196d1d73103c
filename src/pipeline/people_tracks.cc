#include "pipeline/people_tracks.h"

#include "interpret/people.h"
#include "interpret/people_track.h"
#include "perceive/people_records.h"
#include "pipeline/machine_track.h"

namespace kinlens::pipeline {

std::vector<Event> put_people_tracks(const perceive::Finding& people, bool has_movement,
                                     std::span<const Event> unseen, const Corrections& corrections,
                                     const interpret::RhythmOptions& rhythm, Timeline& timeline) {
  const interpret::People found(perceive::sightings_in(people.records), unseen, corrections,
                                timeline.recording.duration);
  put_numbered({.name = std::string(interpret::kPeopleTrack),
                .made_by = people.made_by,
                .events = found.events()},
               timeline);
  // Tracks from before name people by numbers that may have changed.
  if (has_movement || timeline.find(interpret::kRepetitiveMovementTrack) != nullptr) {
    std::erase_if(timeline.tracks, [](const Track& track) {
      return track.origin == Origin::kMachine && interpret::is_series_of_person(track.name);
    });
    for (Track& track : found.series()) timeline.put(std::move(track));
    put_numbered({.name = std::string(interpret::kRepetitiveMovementTrack),
                  .made_by = attributes_of(rhythm),
                  .events = found.bouts(rhythm)},
                 timeline);
  }
  return found.nobody();
}

}  // namespace kinlens::pipeline
