#pragma once

#include <vector>

#include "core/timeline.h"
#include "interpret/measure.h"

namespace kinlens::interpret {

/// Of the recording as a whole; see also speaker_measures.h and person_measures.h. Always the same
/// measures in the same order. Rates divide by the time observed.
std::vector<Measure> measures_of(const Timeline& timeline);

}  // namespace kinlens::interpret
