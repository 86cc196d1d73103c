#pragma once

#include <string>
#include <utility>

#include "core/timeline.h"
#include "interpret/people_track.h"

/// The parts of a timeline that say who was in view.
namespace kinlens::test {

inline Event in_view(Interval span, std::string who, std::string role, Attributes sums = {}) {
  return {.span = span,
          .label = std::move(role),
          .who = std::move(who),
          .boxes = {{span.begin, 0.4, 0.2, 0.2, 0.6}},
          .attributes = std::move(sums)};
}

inline Event bout_of(Interval span, std::string who, const char* hz = "2") {
  return {.span = span,
          .label = "repetitive movement",
          .who = std::move(who),
          .score = 0.8,
          .attributes = {{"hz", hz}, {"cycles", "8"}, {"region", "upper body"}}};
}

inline Event nobody_in(Interval span) {
  return {.span = span, .label = "picture", .text = std::string(interpret::kNobody)};
}

inline Event dark_in(Interval span) { return {.span = span, .label = "picture", .text = "dark"}; }

}  // namespace kinlens::test
