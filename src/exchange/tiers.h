#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/timeline.h"
#include "exchange/notes.h"

/// What the formats share in turning tracks into tiers of values and back.
namespace kinlens::exchange {

/// The machine's tracks whose events have a voice or a person in `who`.
inline constexpr std::array<std::string_view, 5> kTracksWithWho{
    "speech", "vocalization", "repetition", "people", "repetitive-movement"};
/// Those that get a tier for each also where `who` could have a tier of its own.
inline constexpr std::array<std::string_view, 3> kTracksSplitByWho{"speech", "people",
                                                                   "repetitive-movement"};

/// Whether the track's attributes are the machine's sums, from which measures are made. They would
/// take a dozen tiers for each person, and be wrong after any edit, so tiers leave them out.
bool has_only_sums(const Track& track);
inline constexpr std::string_view kSumsLeftOut = "the sums in the events of 'people' were left out";

/// What stands for an event where a format has one value: its text, or else its label.
const std::string& value_of(const Event& event);

/// What a format can hold besides each event's times and value.
struct Holds {
  bool label_beside_text = false;
  bool who = false;
  bool scores = false;
  bool words = false;
  bool references = false;
  bool track_names = false;
  bool empty_tracks = false;
  bool all_attributes = false;
  std::vector<std::string_view> attributes;  ///< If not all, then these.
  /// Without `who`, it still holds that of these machine tracks.
  std::span<const std::string_view> who_of;
};

/// Notes all of the timeline that such a format leaves out. None holds a series or boxes.
void note_unheld(const Timeline& timeline, const Holds& holds, Notes& notes);
void note_unheld(std::span<const Track* const> tracks, const Holds& holds, Notes& notes);

/// Events of one track, in order of time.
struct Tier {
  std::string name;  ///< Not empty, and unique among the timeline's tiers.
  const Track* track = nullptr;
  std::vector<const Event*> events;
};

/// Which events may not share a tier.
struct Separation {
  bool overlaps = false;
  bool points_from_spans = false;
  /// The machine's tracks that get a tier for each `who`, named like "speech@Mother".
  std::span<const std::string_view> by_voice;
};

/// A tier for each track of events, under its name. Events that must be separated go to as few
/// further tiers as will do, named "name (2)" and so on, which is noted.
std::vector<Tier> tiers_of(const Timeline& timeline, Separation separation, Notes& notes);

/// Completes what a reader made: each track is imported and has a name of its own, its events are
/// in order of time, those without an id have one, and the recording lasts at least to the last
/// end.
void finish_import(Timeline& timeline);

}  // namespace kinlens::exchange
