#pragma once

#include <span>
#include <vector>

#include "core/options.h"
#include "signal/body_flow.h"

namespace kinlens::interpret {

// See Note [Options are declared once].
struct RhythmOptions {
  double least_score = 0.5;
  double least_seconds = 1.4;

  static void describe(auto& field) {
    field("bout-score", &RhythmOptions::least_score, Between{0.25, 1},
          "The least score of a bout of repetitive movement. Raise it for fewer false bouts.");
    field("bout-seconds", &RhythmOptions::least_seconds, Between{1, 600},
          "The least length of a bout of repetitive movement.");
  }
};

/// The bouts of rhythmic movement in place in one person's time in view, in order and without
/// `who`. The moments are in order; some may be missing or lack flow.
std::vector<Event> repetitive_movement(std::span<const signal::BodyMoment> moments,
                                       const RhythmOptions& options);

}  // namespace kinlens::interpret
