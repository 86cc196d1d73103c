#include "perceive/picture_change.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "media/shrink.h"
#include "signal/boxes.h"

namespace kinlens::perceive {
namespace {

const cv::Size kSize(48, 32);
/// In gray levels. Below it, scaling up would make a pattern of the noise.
constexpr double kLeastDeviation = 3;
constexpr double kLeastCorrelation = 0.55;
/// In deviations.
constexpr double kUnlike = 0.3;
constexpr int kLeastCells = 4;
/// A share of the picture.
constexpr double kCameraChange = 0.06;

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

cv::Mat Layout::unlike(const Layout& other) const { return cv::abs(values_ - other.values_) > kUnlike; }

bool Layout::differs_from(const Layout& other) const { return cv::countNonZero(unlike(other)) >= kLeastCells; }

std::optional<cv::Rect2f> Layout::new_thing(const Layout& first, const Layout& second,
                                            std::span<const cv::Rect2f> known) const {
  const cv::Size2f cell(aspect_ / static_cast<float>(kSize.width), 1 / static_cast<float>(kSize.height));
  cv::Mat changed = unlike(first) & unlike(second);
  for (const cv::Rect2f box : known) {
    const cv::Rect2f cells = signal::scaled(box, 1 / cell.width, 1 / cell.height);
    cv::rectangle(changed, cv::Rect(signal::grown(cells, 1)), 0, cv::FILLED);
  }
  if (cv::countNonZero(changed) > kCameraChange * kSize.area()) return std::nullopt;

  cv::Mat labels;
  cv::Mat1i things;
  cv::Mat centers;
  cv::connectedComponentsWithStats(changed, labels, things, centers);
  std::optional<cv::Rect2f> largest;
  for (int thing = 1, least = kLeastCells; thing < things.rows; ++thing) {
    if (things(thing, cv::CC_STAT_AREA) < least) continue;
    least = things(thing, cv::CC_STAT_AREA);
    const cv::Rect cells(things(thing, cv::CC_STAT_LEFT), things(thing, cv::CC_STAT_TOP),
                         things(thing, cv::CC_STAT_WIDTH), things(thing, cv::CC_STAT_HEIGHT));
    largest = signal::scaled(cells, cell.width, cell.height);
  }
  return largest;
}

}  // namespace kinlens::perceive
