#pragma once

#include <vector>

#include "core/timeline.h"
#include "interpret/moment_cues.h"

namespace kinlens::interpret {

/// A stretch of the recording that is worth a person's look, and why.
struct Moment {
  Interval span;
  std::vector<Cue> reasons;  ///< The strongest first. There is at least one.
  double weight = 0;         ///< Only for ranking.
};

struct Moments {
  static constexpr size_t kMostListed = 8;

  std::vector<Moment> listed;  ///< The strongest first. None for a calm recording.
  size_t found = 0;            ///< With those that the list has no room for.
};

/// docs/report.md says what counts, and how it is ranked.
Moments moments_of(const Timeline& timeline);

}  // namespace kinlens::interpret
