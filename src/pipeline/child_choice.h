#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/timeline.h"

namespace kinlens::pipeline {

/// "This person in the picture is the child."
struct ChildChoice {
  /// What the timeline calls the child. Empty if nobody is, and without a value to guess.
  std::optional<std::vector<std::string>> people;

  /// From "person-2", "person-2,person-5", "2,5", "none" or "guess". Throws UsageError.
  static ChildChoice parse(std::string_view text);
};

/// The choice as Corrections::child: a few boxes of each of those people in `seen`, the timeline
/// that the user looked at. They are spread over the person's time in view, at moments when nobody
/// overlaps them if there are any. Throws UsageError for a person that `seen` lacks.
std::optional<std::vector<Box>> child_marks(const ChildChoice& choice, const Timeline& seen);

/// Whether there are marks, and yet nobody in the timeline is the child.
bool has_lost_child(const std::optional<std::vector<Box>>& marks, const Timeline& timeline);

}  // namespace kinlens::pipeline
