#pragma once

#include <span>

#include "interpret/rhythm_paths.h"

namespace kinlens::interpret {

struct RhythmRate {
  double hz = 0;       ///< The mean of the fundamental.
  double seconds = 0;  ///< Of the beats.
  double repeats = 0;  ///< How many cycles were compared with the one before.
  double error = 0;    ///< Sums over the beats: see `Recurrence`.
  double chance = 0;
};

/// The true rate of a path, which may have followed a multiple or a fraction of it.
RhythmRate rate_of(const BodySteps& steps, std::span<const Beat> beats);

/// Runs of a few seconds, spread evenly, that stand for a path of any length.
std::vector<std::span<const Beat>> sampled_runs(std::span<const Beat> beats);

}  // namespace kinlens::interpret
