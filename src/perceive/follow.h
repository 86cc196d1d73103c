#pragma once

#include <span>

#include "perceive/watched_frame.h"

namespace kinlens::perceive {

/// Follows people through a few seconds, and asks the detector as seldom as it can: see Note
/// [People are followed in legs]. The first and the last frame must have `sightings`. If
/// `continues`, the first was also the last of the call before, and gets no moments.
signal::Sightings follow(std::span<const WatchedFrame> frames, bool continues);

}  // namespace kinlens::perceive
