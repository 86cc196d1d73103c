#pragma once

#include <opencv2/core.hpp>
#include <span>

/// What the measures of motion share. Safe to call from any thread.
namespace kinlens::signal {

/// The camera's part of the flow at a place is `map * (x, y, 1)`.
using CameraMotion = cv::Matx23f;

/// Where each pixel of one 8-bit gray picture is in the other, relative to its own place.
cv::Mat flow_between(const cv::Mat& from, const cv::Mat& to);

/// `to` with the flow undone, so that it is like `from` wherever the flow is right.
cv::Mat undone(const cv::Mat& to, const cv::Mat& flow);

struct FlowSample {
  cv::Vec3f place;  ///< (x, y, 1)
  cv::Vec2f flow;
};

cv::Vec2f median_flow(std::span<const FlowSample> samples);

/// Fits the half of the samples that agree best, so that things moving in the other half do not
/// count as the camera. `stiffness`, in squared pixels, holds back a turn or zoom that samples
/// close together or in a line cannot show. There must be a sample.
CameraMotion camera_motion(std::span<const FlowSample> samples, float stiffness = 0);

}  // namespace kinlens::signal
