#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace kinlens::signal {

/// How far the trunk of the person in `box` moves from one 8-bit gray picture to the other. Both
/// are in picture heights. `expected` is where the search starts. Empty if it cannot be followed.
std::optional<cv::Point2f> trunk_shift(const cv::Mat& from, const cv::Mat& to, cv::Rect2f box,
                                       cv::Point2f expected);

}  // namespace kinlens::signal
