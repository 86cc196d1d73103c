#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interpret/persons.h"

/// Where people go, in body heights. See Note [A body height].
namespace kinlens::interpret {

/// The length of the way, without swaying and jumping on the spot.
double distance_traveled(std::span<const Stance> stances);

struct TimeAway {
  double placed_seconds = 0;  ///< In steady views, where there is a usual place.
  double away_seconds = 0;
};

/// For each presence. A person's usual place is where they are most within one view, and to be away
/// is to be more than a body height from it.
std::vector<TimeAway> times_away(std::span<const Presence> presences, const Views& views);

/// From one member to the nearest other person whom `counts` accepts.
std::optional<float> nearest(const Member& own, std::span<const Member> members, auto counts) {
  std::optional<float> least;
  for (const Member& other : members) {
    if (other.person == own.person || !counts(other.person)) continue;
    const float distance = distance_between(*own.stance, *other.stance);
    least = std::min(distance, least.value_or(distance));
  }
  return least;
}

}  // namespace kinlens::interpret
