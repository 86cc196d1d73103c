#include "signal/motion.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "signal/flow.h"

namespace kinlens::signal {
namespace {

/// Gray levels by which sensor noise and compression change a reduced picture.
constexpr double kNoiseLevel = 4;
constexpr float kStillCamera = 0.05F;  // Pixels.

CameraMotion camera_in(const cv::Mat& flow) {
  constexpr int kSpacing = 4;
  std::vector<FlowSample> samples;
  for (int y = kSpacing / 2; y < flow.rows; y += kSpacing) {
    for (int x = kSpacing / 2; x < flow.cols; x += kSpacing) {
      samples.push_back({cv::Vec3f(x, y, 1), flow.at<cv::Vec2f>(y, x)});
    }
  }
  return camera_motion(samples);
}

/// `after` as a camera that had not moved would have seen it. What left the view stays as `before`.
cv::Mat steadied(const cv::Mat& before, const cv::Mat& after, const CameraMotion& camera) {
  cv::Mat result = before.clone();
  cv::warpAffine(after, result, camera + CameraMotion::eye(), after.size(),
                 cv::INTER_CUBIC | cv::WARP_INVERSE_MAP, cv::BORDER_TRANSPARENT);
  return result;
}

/// The most that the camera moved any part of the picture, in pixels.
float largest_shift(const CameraMotion& camera, cv::Size2f size) {
  double largest = 0;
  for (const float x : {0.F, size.width}) {
    for (const float y : {0.F, size.height}) {
      largest = std::max(largest, cv::norm(camera * cv::Vec3f(x, y, 1)));
    }
  }
  return static_cast<float>(largest);
}

/// Whether much of the picture is still unlike the one before when its flow is undone.
bool is_cut(const cv::Mat& before, const cv::Mat& after, const cv::Mat& flow) {
  constexpr double kUnlikeLevel = 16;
  constexpr double kMostUnlike = 0.15;
  const auto is_unlike = [&](const cv::Mat& picture) {
    cv::Mat difference;
    cv::absdiff(before, picture, difference);
    return cv::countNonZero(difference > kUnlikeLevel) > kMostUnlike * before.size().area();
  };
  return is_unlike(after) && is_unlike(undone(after, flow));
}

cv::Mat changed_between(const cv::Mat& before, const cv::Mat& after) {
  // Smoothing evens out the blur of steadying, which would mark every edge.
  cv::Mat difference;
  cv::subtract(after, before, difference, cv::noArray(), CV_32F);
  cv::GaussianBlur(difference, difference, {3, 3}, 0);
  cv::Mat changed = cv::abs(difference) > kNoiseLevel * 0.75;
  cv::dilate(changed, changed, cv::Mat());
  return changed;
}

}  // namespace

cv::Size motion_picture_size(cv::Size video) {
  // The method compares patches of 8 by 8 and needs a few each way.
  constexpr double kArea = 80 * 45;
  constexpr int kShortest = 32;
  constexpr int kLongest = 160;
  const double scale = std::sqrt(kArea / video.area());
  return {std::clamp(cvRound(video.width * scale), kShortest, kLongest),
          std::clamp(cvRound(video.height * scale), kShortest, kLongest)};
}

std::optional<double> own_motion(const cv::Mat& before, const cv::Mat& after) {
  if (cv::norm(before, after, cv::NORM_INF) <= kNoiseLevel) return 0;

  cv::Mat flow = flow_between(before, after);
  CameraMotion camera = camera_in(flow);
  const float shift = largest_shift(camera, flow.size());
  cv::Mat later = after;
  if (shift > kStillCamera) {
    // The flow's error grows with its length, so it is measured again without the camera's part.
    later = steadied(before, after, camera);
    flow = flow_between(before, later);
    camera = camera_in(flow);
  }
  if (is_cut(before, later, flow)) return std::nullopt;
  const float doubt = std::min(0.2F, 0.2F * shift);

  // A blank wall has no flow to measure, and whatever was guessed there is not movement.
  const cv::Mat changed = changed_between(before, later);
  double sum = 0;
  for (int y = 0; y < flow.rows; ++y) {
    for (int x = 0; x < flow.cols; ++x) {
      if (changed.at<uint8_t>(y, x) == 0) continue;
      const double length = cv::norm(flow.at<cv::Vec2f>(y, x) - camera * cv::Vec3f(x, y, 1));
      if (length > doubt) sum += length;
    }
  }
  return sum / static_cast<double>(flow.total()) / flow.rows;
}

}  // namespace kinlens::signal
