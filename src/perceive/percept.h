#pragma once

#include <string>
#include <vector>

#include "core/matrix.h"
#include "core/timeline.h"

namespace kinlens::perceive {

/// What one perceiver found in a recording, or in a piece of one.
struct Percept {
  Matrix rows;  ///< One for each step, to the accuracy of fp16. NaN where there was nothing.
  std::vector<Event> events;
  Attributes facts;
  /// What fits neither rows nor events, in a stage's own encoding. Those of pieces are joined.
  std::string records;

  bool operator==(const Percept&) const = default;
};

}  // namespace kinlens::perceive
