#include "exchange/tiers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_set>

namespace kinlens::exchange {
namespace {

/// Hands out names, each once. A name that is wanted later is not given away as a numbered one.
class Names {
 public:
  explicit Names(const Timeline& timeline) {
    for (const Track& track : timeline.tracks) wanted_.insert(track.name);
  }

  std::string take(const std::string& wish) {
    const std::string base = wish.empty() ? "unnamed" : wish;
    std::string name = base;
    size_t& number = numbers_.try_emplace(base, 1).first->second;
    while ((name != wish && wanted_.contains(name)) || !taken_.insert(name).second) {
      name = fmt::format("{} ({})", base, ++number);
    }
    return name;
  }

 private:
  std::set<std::string> wanted_;
  std::set<std::string> taken_;
  std::map<std::string, size_t> numbers_;
};

bool is_among(const Track& track, std::span<const std::string_view> machine_tracks) {
  return track.origin == Origin::kMachine && std::ranges::count(machine_tracks, track.name) > 0;
}

using Lane = std::vector<const Event*>;

/// Each event goes to the first lane that is free. Two points at one moment overlap.
std::vector<Lane> lanes_of(const Lane& events) {
  std::vector<Lane> lanes;
  std::set<size_t> free;
  std::multimap<Time, size_t> busy;
  for (const Event* event : events) {
    for (; !busy.empty() && busy.begin()->first <= event->span.begin; busy.erase(busy.begin())) {
      free.insert(busy.begin()->second);
    }
    const size_t lane = free.empty() ? lanes.size() : free.extract(free.begin()).value();
    if (lane == lanes.size()) lanes.emplace_back();
    lanes[lane].push_back(event);
    busy.emplace(std::max(event->span.end, event->span.begin + Time(1)), lane);
  }
  return lanes;
}

/// At least one lane.
std::vector<Lane> separated(const Lane& events, Separation separation) {
  std::array<Lane, 2> kinds;
  for (const Event* event : events) {
    const bool is_point = event->span.begin == event->span.end;
    kinds[separation.points_from_spans && is_point ? 1 : 0].push_back(event);
  }
  std::vector<Lane> lanes;
  for (Lane& kind : kinds) {
    if (kind.empty()) continue;
    std::ranges::stable_sort(kind, {}, &Event::span);
    std::ranges::move(separation.overlaps ? lanes_of(kind) : std::vector<Lane>{kind},
                      std::back_inserter(lanes));
  }
  if (lanes.empty()) lanes.emplace_back();
  return lanes;
}

/// The whole track, or a part for each voice in the order in which they come.
std::vector<Tier> parts_of(const Track& track, bool by_voice) {
  std::vector<Tier> parts;
  std::map<std::string_view, size_t> places;
  for (const Event& event : track.events) {
    const std::string_view who = by_voice ? std::string_view(event.who) : "";
    const auto [entry, is_new] = places.try_emplace(who, parts.size());
    if (is_new) parts.push_back({who.empty() ? track.name : fmt::format("{}@{}", track.name, who)});
    parts[entry->second].events.push_back(&event);
  }
  if (parts.empty()) parts.push_back({track.name});
  return parts;
}

/// "movement/*" for each person's series, so that they share one note.
std::string family_of(const Track& track) {
  const size_t slash = track.name.find('/');
  const bool is_one_of_many = track.origin == Origin::kMachine && slash != std::string::npos;
  return is_one_of_many ? track.name.substr(0, slash) + "/*" : track.name;
}

void note_unheld(const Event& event, const Track& track, const Holds& holds, Notes& notes) {
  const auto lose = [&](bool is_lost, std::string_view what, size_t count = 1) {
    if (is_lost) notes.add(what, count);
  };
  lose(!holds.label_beside_text && !event.text.empty() && !event.label.empty() &&
           event.label != event.text,
       "labels beside a text were left out");
  lose(!holds.who && !is_among(track, holds.who_of) && !event.who.empty() &&
           event.who != track.name && event.who != value_of(event),
       "who did an event was left out");
  lose(!holds.scores && event.score, "scores were left out");
  lose(!holds.words, "word times were left out", event.words.size());
  lose(!holds.references && !event.refers_to.empty(), "links between events were left out");
  lose(true, "boxes were left out", event.boxes.size());
  if (holds.all_attributes) return;
  if (has_only_sums(track)) {
    lose(!event.attributes.empty(), kSumsLeftOut);
    return;
  }
  for (const auto& [name, value] : event.attributes) {
    if (std::ranges::count(holds.attributes, name) > 0) continue;
    notes.add(fmt::format("the attribute '{}' was left out", name));
  }
}

}  // namespace

bool has_only_sums(const Track& track) {
  return track.origin == Origin::kMachine && track.name == "people";
}

const std::string& value_of(const Event& event) {
  return event.text.empty() ? event.label : event.text;
}

void note_unheld(const Timeline& timeline, const Holds& holds, Notes& notes) {
  std::vector<const Track*> tracks;
  tracks.reserve(timeline.tracks.size());
  for (const Track& track : timeline.tracks) tracks.push_back(&track);
  note_unheld(tracks, holds, notes);
}

void note_unheld(std::span<const Track* const> tracks, const Holds& holds, Notes& notes) {
  size_t filled = 0;
  for (const Track* track : tracks) {
    if (track->series) {
      notes.add(fmt::format("the values of the series '{}' were left out", family_of(*track)),
                track->series->values.size());
    } else if (track->events.empty() && !holds.empty_tracks) {
      notes.add("empty tracks were left out");
    }
    if (!track->events.empty()) ++filled;
    for (const Event& event : track->events) note_unheld(event, *track, holds, notes);
  }
  if (!holds.track_names && filled > 1)
    notes.add("tracks were merged and lost their names", filled);
}

std::vector<Tier> tiers_of(const Timeline& timeline, Separation separation, Notes& notes) {
  Names names(timeline);
  std::vector<Tier> tiers;
  for (const Track& track : timeline.tracks) {
    if (track.series && track.events.empty()) continue;
    const bool by_voice = is_among(track, separation.by_voice);
    for (const Tier& part : parts_of(track, by_voice)) {
      std::vector<Lane> lanes = separated(part.events, separation);
      notes.add(
          fmt::format("events of '{}' that cannot share its tier went to further tiers", part.name),
          part.events.size() - lanes.front().size());
      for (Lane& lane : lanes) tiers.push_back({names.take(part.name), &track, std::move(lane)});
    }
  }
  return tiers;
}

void finish_import(Timeline& timeline) {
  Names names(timeline);
  bool lacks_ids = false;
  for (Track& track : timeline.tracks) {
    track.origin = Origin::kImported;
    track.name = names.take(track.name);
    if (!std::ranges::is_sorted(track.events, {}, &Event::span))
      std::ranges::stable_sort(track.events, {}, &Event::span);
    for (const Event& event : track.events) {
      lacks_ids |= event.id.empty();
      timeline.recording.duration = std::max(timeline.recording.duration, event.span.end);
    }
  }
  if (!lacks_ids) return;

  std::unordered_set<std::string_view> given;
  for (const Track& track : timeline.tracks) {
    for (const Event& event : track.events) {
      if (!event.id.empty()) given.insert(event.id);
    }
  }
  size_t count = 0;
  for (Track& track : timeline.tracks) {
    for (Event& event : track.events) {
      if (!event.id.empty()) continue;
      do {
        event.id = fmt::format("e{}", ++count);
      } while (given.contains(event.id));
    }
  }
}

}  // namespace kinlens::exchange
