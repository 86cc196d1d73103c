#pragma once

#include <algorithm>
#include <cmath>
#include <opencv2/core/types.hpp>

/// Geometry of the boxes around people.
namespace kinlens::signal {

inline cv::Point2f center_of(cv::Rect2f box) { return (box.tl() + box.br()) / 2; }
inline float longer_side(cv::Rect2f box) { return std::max(box.width, box.height); }

inline cv::Rect2f centered_at(cv::Point2f center, cv::Size2f size) {
  return {center - cv::Point2f(size.width, size.height) / 2, size};
}

inline cv::Rect2f scaled(cv::Rect2f box, float across, float down) {
  return {box.x * across, box.y * down, box.width * across, box.height * down};
}

/// With `margin` more on every side.
inline cv::Rect2f grown(cv::Rect2f box, float margin) {
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

inline cv::Rect2f between(cv::Rect2f from, cv::Rect2f to, float share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
          std::lerp(from.width, to.width, share), std::lerp(from.height, to.height, share)};
}

/// The area that they share, as a share of their union.
inline float overlap(cv::Rect2f first, cv::Rect2f second) {
  const float shared = (first & second).area();
  return shared > 0 ? shared / (first.area() + second.area() - shared) : 0;
}

/// The share of `box` that lies in `other`.
inline float share_within(cv::Rect2f box, cv::Rect2f other) {
  const float shared = (box & other).area();
  return shared > 0 ? shared / box.area() : 0;
}

/// The share of the smaller that lies in the larger.
inline float nesting(cv::Rect2f first, cv::Rect2f second) {
  return std::max(share_within(first, second), share_within(second, first));
}

/// How far apart their centers are, in lengths of the larger.
inline float lengths_apart(cv::Rect2f first, cv::Rect2f second) {
  return static_cast<float>(cv::norm(center_of(first) - center_of(second))) /
         std::max(longer_side(first), longer_side(second));
}

/// These take a box in picture heights, and the picture's width in them.
inline constexpr float kEdgeMargin = 0.015F;
inline bool touches_bottom(cv::Rect2f box) { return box.br().y > 1 - kEdgeMargin; }
inline bool touches_side(cv::Rect2f box, float aspect) {
  return box.x < kEdgeMargin || box.br().x > aspect - kEdgeMargin;
}

}  // namespace kinlens::signal
