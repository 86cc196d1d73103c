#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <optional>
#include <span>
#include <vector>

#include "core/time.h"
#include "signal/flow.h"

/// Places and lengths here are in picture heights, from the upper left corner.
namespace kinlens::signal {

/// The length that a body's movement is compared with: its height, unless it lies.
inline float body_size(const cv::Rect2f& box) { return std::max(box.height, 0.8F * box.width); }

/// Whether the body goes on below the picture.
inline bool is_cut_off(const cv::Rect2f& box) { return box.br().y > 0.94F; }

/// How one body moved between two pictures, apart from the camera.
struct BodyFlow {
  /// A square of `kSpan` body sizes around the box, with room for the arms, is cut into cells.
  static constexpr float kSpan = 1.35F;
  static constexpr int kCellsAcross = 6;
  /// `parts` begins with each cell's mean flow in body sizes: right, then down; row by row.
  static constexpr size_t kCellValues = size_t{2} * kCellsAcross * kCellsAcross;
  static constexpr size_t kZoom = kCellValues;  ///< The share by which the background grew.
  /// Before a blank wall, two values for the flow where the body leaves the picture at the bottom.
  /// That may be the camera's.
  static constexpr size_t kBase = kZoom + 1;
  static constexpr size_t kValues = kBase + 2;

  float distance = 0;                  ///< The mean over the body.
  std::array<float, kValues> parts{};  ///< Where and which way. It survives fp16.
};

struct BodiesFlow {
  CameraMotion camera;                          ///< Zero if it stood still.
  std::vector<std::optional<BodyFlow>> bodies;  ///< Empty for one that cannot be measured.
};

/// The size at which `bodies_flow` wants the pictures of a video of that size.
cv::Size body_picture_size(cv::Size video);

/// Between two 8-bit gray pictures of one view. `boxes` hold all the people in `after`, if any.
/// Safe to call from any thread.
BodiesFlow bodies_flow(const cv::Mat& before, const cv::Mat& after,
                       std::span<const cv::Rect2f> boxes);

/// One person in one picture.
struct BodyMoment {
  Interval span;  ///< From the picture before to this one. A point if there was none.
  cv::Rect2f box;
  cv::Vec2f camera;  ///< The camera's part of the flow at the box's center.
  std::optional<BodyFlow> flow;
};

}  // namespace kinlens::signal
