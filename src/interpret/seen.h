#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coding/cover.h"
#include "core/timeline.h"

/// Reading back what a timeline says of the people in view. docs/people.md describes the tracks.
namespace kinlens::interpret {

/// It points into the timeline.
struct SeenPerson {
  std::string who;
  std::string role;         ///< kChild, kAdult or kUnknown.
  std::string role_from;    ///< appearance::kGuess or kUser, or empty.
  std::string role_reason;  ///< Of a guess.
  std::optional<double> role_score;
  std::vector<const Event*> appearances;  ///< In order, and at least one.
  std::vector<const Event*> bouts;        ///< Of repetitive movement, in order.

  Time in_view() const;
};

/// In the order in which they first appear.
std::vector<SeenPerson> seen_people(const Timeline& timeline);

/// Empty if the event lacks that attribute, or it is no finite number.
std::optional<double> number_in(const Event& event, const char* attribute);

/// Between the event's boxes, of which the first and the last hold. Empty if it has none.
std::optional<Box> box_at(const Event& appearance, Time time);

/// The time with a usable picture or sound. A picture that shows nobody is usable.
coding::Cover usable_time(const Timeline& timeline, std::string_view stream);

}  // namespace kinlens::interpret
