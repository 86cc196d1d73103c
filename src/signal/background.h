#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <optional>
#include <span>
#include <vector>

#include "signal/flow.h"

/// Places and lengths here are in picture heights, from the upper left corner.
namespace kinlens::signal {

/// An 8-bit gray picture, then the same at a half, a quarter and an eighth of its size.
using Pyramid = std::array<cv::Mat, 4>;

/// The picture's sides must be multiples of 8.
Pyramid pyramid_of(const cv::Mat& gray);

/// How the scene behind the people moved between two pictures.
struct Background {
  CameraMotion camera;             ///< Exactly zero if it stood still, or is not known.
  std::vector<FlowSample> strays;  ///< What `camera` leaves of the flow at some places.
  bool is_blank = false;           ///< Nothing in it shows whether the camera moved.

  /// `camera`, and what parallax and a rolling shutter add to it around a place.
  CameraMotion near(cv::Point2f place) const;
};

/// Empty across a cut, or a swing of the camera that is too fast to follow.
std::optional<Background> background_between(const Pyramid& before, const Pyramid& after,
                                             std::span<const cv::Rect2f> people);

}  // namespace kinlens::signal
