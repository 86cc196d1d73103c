#pragma once

#include <vector>

#include "core/timeline.h"
#include "interpret/appearances.h"

namespace kinlens::interpret {

/// The few boxes from which the others of an appearance follow by linear interpolation, to within a
/// small part of the body. In shares of the picture.
std::vector<Box> timed_boxes(const Appearance& appearance);

}  // namespace kinlens::interpret
