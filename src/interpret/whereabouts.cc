#include "interpret/whereabouts.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace kinlens::interpret {
namespace {

/// An arm that reaches out moves a box's center by nearly this much.
constexpr float kShortestStride = 0.3F;
constexpr float kAwayHeights = 1;

/// The stance that has the most others near it.
const Stance& usual_place(std::span<const Member> visits) {
  constexpr size_t kMostCompared = 300;
  const size_t stride = visits.size() / kMostCompared + 1;
  const Stance* best = visits.front().stance;
  float most = 0;
  for (size_t place = 0; place < visits.size(); place += stride) {
    float nearness = 0;
    for (size_t other = 0; other < visits.size(); other += stride) {
      nearness += std::max(
          0.F, kAwayHeights / 2 - way_between(*visits[place].stance, *visits[other].stance));
    }
    if (nearness <= most) continue;
    most = nearness;
    best = visits[place].stance;
  }
  return *best;
}

}  // namespace

double distance_traveled(std::span<const Stance> stances) {
  // After a stride, what follows within this time is the rest of the walk.
  constexpr ptrdiff_t kRestSteps = 3;
  double distance = 0;
  auto from = stances.begin();
  std::optional<decltype(from)> stride_end;
  for (auto at = stances.begin(); at != stances.end(); ++at) {
    if (at->aim.shot != from->aim.shot) {
      from = at;
      stride_end.reset();
    }
    const float way = way_between(*from, *at);
    const bool is_rest = stride_end && (at - *stride_end == kRestSteps || at + 1 == stances.end());
    if (way < kShortestStride && !is_rest) continue;
    // A walk may have turned around since the last stride.
    float longest = way;
    for (auto turn = from; stride_end && turn != at; ++turn)
      longest = std::max(longest, way_between(*from, *turn) + way_between(*turn, *at));
    distance += longest;
    from = at;
    stride_end = longest < kShortestStride ? std::nullopt : std::optional(at);
  }
  return distance;
}

std::vector<TimeAway> times_away(std::span<const Presence> presences, const Views& views) {
  std::map<std::pair<size_t, size_t>, std::vector<Member>> by_person_and_view;
  for (size_t index = 0; index < presences.size(); ++index) {
    const size_t person = presences[index].person;
    for (const Stance& stance : presences[index].stances) {
      if (views.is_steady(stance.aim.view))
        by_person_and_view[{person, stance.aim.view}].push_back({index, person, &stance});
    }
  }
  std::vector<TimeAway> times(presences.size());
  for (const auto& [key, visits] : by_person_and_view) {
    const Stance& usual = usual_place(visits);
    for (const Member& visit : visits) {
      TimeAway& time = times[visit.presence];
      time.placed_seconds += visit.stance->seconds;
      if (way_between(usual, *visit.stance) > kAwayHeights)
        time.away_seconds += visit.stance->seconds;
    }
  }
  return times;
}

}  // namespace kinlens::interpret
