#pragma once

#include <functional>
#include <span>
#include <vector>

#include "signal/sightings.h"

namespace kinlens::perceive {

struct WatchedFrame {
  Time time{};
  cv::Mat gray;  ///< Of signal::body_picture_size.
  /// Runs the detector, or gives its earlier result. Only some frames have it.
  std::function<const std::vector<signal::Sighting>&()> sightings;
  /// The same frames have `people_near`, for Note [The lost are looked for].
  std::function<std::vector<signal::Sighting>(cv::Rect2f place, int turns)> search;
};

/// Follows people through a few seconds, and asks the detector as seldom as it can: see Note
/// [People are followed in legs]. The first and the last frame must have `sightings`. If
/// `continues`, the first was also the last of the call before, and gets no moments.
signal::Sightings follow(std::span<const WatchedFrame> frames, bool continues);

}  // namespace kinlens::perceive
