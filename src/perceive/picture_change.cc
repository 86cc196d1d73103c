#include "perceive/picture_change.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "media/shrink.h"
#include "signal/boxes.h"

namespace kinlens::perceive {
namespace {

const cv::Size kSize(40, 30);
/// In gray levels. Below it, scaling up would make a pattern of the noise.
constexpr double kLeastDeviation = 3;
constexpr double kLeastCorrelation = 0.55;
/// In deviations.
constexpr double kUnlike = 0.4;

}  // namespace

Layout::Layout(const cv::Mat& gray)
    : aspect_(static_cast<float>(gray.cols) / static_cast<float>(gray.rows)) {
  const cv::Mat small = media::shrink_plane(gray, 8, kSize);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(small, mean, deviation);
  is_blank_ = deviation[0] < kLeastDeviation;
  const double scale = 1 / std::max(deviation[0], kLeastDeviation);
  small.convertTo(values_, CV_32F, scale, -mean[0] * scale);
}

bool Layout::is_cut_from(const Layout& other) const {
  if (aspect_ != other.aspect_) return true;
  if (is_blank_ && other.is_blank_) return false;
  return values_.dot(other.values_) < kLeastCorrelation * kSize.area();
}

double Layout::share_unlike(const Layout& first, const Layout& second,
                            std::span<const cv::Rect2f> boxes) const {
  cv::Mat unlike =
      (cv::abs(values_ - first.values_) > kUnlike) & (cv::abs(values_ - second.values_) > kUnlike);
  for (const cv::Rect2f box : boxes) {
    const cv::Rect2f cells = signal::scaled(box, static_cast<float>(kSize.width) / aspect_,
                                            static_cast<float>(kSize.height));
    cv::rectangle(unlike, cv::Rect(signal::grown(cells, 1)), 0, cv::FILLED);
  }
  return static_cast<double>(cv::countNonZero(unlike)) / kSize.area();
}

}  // namespace kinlens::perceive
