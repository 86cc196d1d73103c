#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "interpret/body_steps.h"

namespace kinlens::interpret {

/// A step that belongs to a rhythm.
struct Beat {
  size_t step = 0;
  uint8_t rate = 0;
  float gain = 0;  ///< Positive if it repeats the cycle before.
};

double cycles_in(std::span<const Beat> beats, const BodySteps& steps);

/// The stretches in which steps repeat those one period earlier, at a rate that may drift; in
/// order. Each begins with its second cycle, as the first repeats nothing.
std::vector<std::vector<Beat>> rhythm_paths(const BodySteps& steps);

}  // namespace kinlens::interpret
