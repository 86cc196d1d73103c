#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/timeline.h"

namespace kinlens::interpret {

enum class CueKind : uint8_t {
  kRepetitiveMovement,
  kRepetition,
  kVoice,
  kLoud,
  kBurst,
  kOutOfView
};

/// One thing that a reviewer may want to look at or listen to.
struct Cue {
  CueKind kind{};
  Interval span;
  std::string text;  ///< A neutral sentence with the figures. It may quote the transcript.
  std::string who;   ///< A person or a voice, or empty.
  std::string role;  ///< kChild, kAdult or kUnknown.
  /// How much it stands out, whoever it is of: under 1 if hardly, and 4 at most.
  double weight = 0;
};

/// All that the timeline's machine tracks give, in no order.
std::vector<Cue> cues_of(const Timeline& timeline);

}  // namespace kinlens::interpret
