#include "perceive/picture_change.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "media/shrink.h"
#include "signal/boxes.h"
#include "signal/quantile.h"

namespace kinlens::perceive {
namespace {

const cv::Size kSize(48, 32);
/// In gray levels. Less is noise.
constexpr double kLeastDeviation = 3;
constexpr double kLeastCorrelation = 0.55;
constexpr double kLeastAfterJolt = 0.7;
/// In deviations.
constexpr double kUnlike = 0.3;
constexpr int kLeastCells = 4;
/// Shares of the picture. A camera that moves changes it all over.
constexpr double kLargestThing = 0.4;
constexpr double kCameraChange = 0.02;

cv::Mat without_bands(const cv::Mat& values) {
  cv::Mat rows;
  cv::reduce(values, rows, 1, cv::REDUCE_AVG);
  return values / cv::repeat(rows + 1, 1, values.cols);
}

}  // namespace

Layout::Layout(const cv::Mat& gray) : aspect_(static_cast<float>(gray.size().aspectRatio())) {
  media::shrink_plane(gray, 8, kSize).convertTo(values_, CV_32F);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(values_, mean, deviation);
  mean_ = mean[0];
  deviation_ = deviation[0];
}

bool Layout::is_cut_from(const Layout& other) const {
  if (aspect_ != other.aspect_) return true;
  const auto [least, most] = std::minmax(deviation_, other.deviation_);
  if (least < kLeastDeviation) return most > 2 * kLeastDeviation;
  const double covariance = values_.dot(other.values_) / kSize.area() - mean_ * other.mean_;
  if (covariance >= kLeastCorrelation * least * most) return false;

  // Neither a jolt nor flicker, which comes in bands, is a cut.
  const cv::Point reach(kSize.width / 8, kSize.height / 8);
  cv::Mat likeness;
  cv::matchTemplate(without_bands(values_),
                    without_bands(other.values_)(cv::Rect(reach, cv::Point(kSize) - reach)),
                    likeness, cv::TM_CCOEFF_NORMED);
  double best = 0;
  cv::minMaxLoc(likeness, nullptr, &best);
  return best < kLeastAfterJolt;
}

cv::Mat Layout::unlike(const Layout& other) const {
  const cv::Mat1f ratios = (values_ + 1) / (other.values_ + 1);
  const float light = signal::median(std::vector(ratios.begin(), ratios.end()));
  const double least = std::max(kLeastDeviation, kUnlike * std::min(deviation_, other.deviation_));
  return cv::abs(values_ - light * other.values_) > least;
}

Layout::Change Layout::change_from(const Layout& first, const Layout& second,
                                   std::span<const cv::Rect2f> known) const {
  const cv::Size2f cell(aspect_ / static_cast<float>(kSize.width),
                        1 / static_cast<float>(kSize.height));
  cv::Mat changed = unlike(first) & unlike(second);
  for (const cv::Rect2f box : known) {
    const cv::Rect2f cells = signal::scaled(box, 1 / cell.width, 1 / cell.height);
    cv::rectangle(changed, cv::Rect(signal::grown(cells, 1)), 0, cv::FILLED);
  }

  cv::Mat labels;
  cv::Mat1i things;
  cv::Mat centers;
  cv::connectedComponentsWithStats(changed, labels, things, centers);
  cv::Rect largest;
  for (int thing = 1, least = kLeastCells; thing < things.rows; ++thing) {
    if (things(thing, cv::CC_STAT_AREA) < least) continue;
    least = things(thing, cv::CC_STAT_AREA);
    largest = {things(thing, cv::CC_STAT_LEFT), things(thing, cv::CC_STAT_TOP),
               things(thing, cv::CC_STAT_WIDTH), things(thing, cv::CC_STAT_HEIGHT)};
  }
  if (largest.empty()) return {};
  changed(largest) = 0;
  if (largest.area() > kLargestThing * kSize.area() ||
      cv::countNonZero(changed) > kCameraChange * kSize.area())
    return {.is_all_over = true};
  return {.thing = signal::scaled(largest, cell.width, cell.height)};
}

}  // namespace kinlens::perceive
