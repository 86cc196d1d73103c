#pragma once

#include <functional>
#include <span>
#include <vector>

#include "signal/sightings.h"

namespace kinlens::perceive {

struct WatchedFrame {
  Time time{};
  cv::Mat gray;  ///< Of signal::body_picture_size.
  /// Only some frames have these. The first runs `people_in` or gives its earlier result, and the
  /// second runs `people_near`.
  std::function<const std::vector<signal::Sighting>&()> sightings;
  std::function<std::vector<signal::Sighting>(cv::Rect2f place, int turns)> search;
};

/// Of the first frame at or after the time.
size_t index_at(std::span<const WatchedFrame> frames, Time time);

/// A person's box in each frame from `start` to `end`, in either direction. Where the trunk cannot
/// be followed, it coasts.
std::vector<cv::Rect2f> carried(std::span<const WatchedFrame> frames, cv::Rect2f box, size_t start,
                                size_t end);

/// All that a person in the box may change: with their arms, and their shadow.
cv::Rect2f reach_of(cv::Rect2f box);

}  // namespace kinlens::perceive
