#include "signal/background.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "signal/quantile.h"

namespace kinlens::signal {
namespace {

/// Levels of the pyramid. Corners are chosen at the middle one, and followed at the fine one.
constexpr int kFine = 1;
constexpr int kMiddle = 2;
constexpr int kCoarse = 3;

constexpr size_t kLeastCorners = 5;
constexpr float kStiffness = 200;

/// Each pixel as a share of the mean of its row nearby, which flicker leaves as it is, also when a
/// rolling shutter turns it into bands.
cv::Mat without_lighting(const cv::Mat& gray) {
  constexpr int kWidth = 15;
  constexpr double kDarkLevel = 16;  // Added, so that the noise of black is not magnified.
  const cv::Mat lifted = gray + kDarkLevel;
  cv::Mat result;
  cv::blur(lifted, result, {kWidth, 1});
  cv::divide(lifted, result, result, 128);
  return result;
}

/// Marks where the background may be seen.
cv::Mat outside_of(std::span<const cv::Rect2f> people, cv::Size size) {
  constexpr float kMargin = 0.04F;
  constexpr double kLeastShare = 0.1;
  const auto scale = static_cast<float>(size.height);
  cv::Mat outside(size, CV_8U);
  const cv::Point2f reach(5, 2);  // Of a corner's window, and of evening out the light.
  const auto leave_out = [&](float left, float top, float right, float bottom) {
    cv::rectangle(outside, cv::Point2f(left, top) * scale - reach,
                  cv::Point2f(right, bottom) * scale + reach, 0, cv::FILLED);
  };

  outside = 255;
  for (const cv::Rect2f& box : people) {
    const float margin = kMargin * box.height;
    leave_out(box.x - margin, box.y - margin, box.br().x + margin, box.br().y + margin);
  }
  if (cv::countNonZero(outside) >= kLeastShare * size.area()) return outside;

  // Someone who fills the view still leaves room on both sides of the head.
  outside = 255;
  for (const cv::Rect2f& box : people) {
    leave_out(box.x, box.y + box.height / 2, box.br().x, box.br().y);
    leave_out(box.x + box.width / 5, box.y, box.br().x - box.width / 5, box.br().y);
  }
  return outside;
}

bool has_edges(const cv::Mat& middle, const cv::Mat& outside) {
  constexpr double kEdgeLevel = 12;
  constexpr int kLeastPixels = 20;
  cv::Mat edges;
  cv::morphologyEx(middle, edges, cv::MORPH_GRADIENT, cv::Mat());
  return cv::countNonZero((edges > kEdgeLevel) & outside) >= kLeastPixels;
}

/// The best corner in each tile, in pixels of the fine level.
std::vector<cv::Point2f> corners_of(const cv::Mat& middle, const cv::Mat& outside) {
  constexpr int kEdge = 3;
  constexpr double kTiles = 48;
  constexpr double kLeastStrength = 1e-5;
  cv::Mat strength;
  cv::cornerMinEigenVal(middle, strength, 3);
  strength.setTo(0, ~outside);
  const int tile = std::max(4, cvRound(std::sqrt(cv::countNonZero(outside) / kTiles)));
  const cv::Rect inner(kEdge, kEdge, middle.cols - 2 * kEdge, middle.rows - 2 * kEdge);
  std::vector<cv::Point2f> corners;
  for (int y = inner.y; y < inner.br().y; y += tile) {
    for (int x = inner.x; x < inner.br().x; x += tile) {
      const cv::Rect area = cv::Rect(x, y, tile, tile) & inner;
      double best = 0;
      cv::Point place;
      cv::minMaxLoc(strength(area), nullptr, &best, nullptr, &place);
      if (best > kLeastStrength) corners.emplace_back((area.tl() + place) * 2);
    }
  }
  return corners;
}

/// The flow of those corners that are found again. A corner that noise made is not.
std::vector<FlowSample> followed(const cv::Mat& before, const cv::Mat& after,
                                 const std::vector<cv::Point2f>& corners,
                                 const CameraMotion& guess) {
  constexpr int kWindow = 8;
  constexpr double kMostError = 0.4;  // Of the window's deviation.
  std::vector<cv::Point2f> found = corners;
  for (cv::Point2f& place : found) place += cv::Point2f(guess * cv::Vec3f(place.x, place.y, 1));
  std::vector<uint8_t> is_found;
  std::vector<float> errors;
  cv::calcOpticalFlowPyrLK(before, after, corners, found, is_found, errors, {kWindow, kWindow}, 1,
                           {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 8, 0.02},
                           cv::OPTFLOW_USE_INITIAL_FLOW, 1e-5);
  std::vector<FlowSample> samples;
  for (size_t index = 0; index < corners.size(); ++index) {
    if (is_found[index] == 0) continue;
    const cv::Point2f corner = corners[index];
    cv::Scalar mean;
    cv::Scalar deviation;
    const cv::Point first = cv::Point(corner) - cv::Point(kWindow, kWindow) / 2;
    cv::meanStdDev(before(cv::Rect(first, cv::Size(kWindow, kWindow))), mean, deviation);
    if (errors[index] > kMostError * deviation[0]) continue;
    samples.push_back({{corner.x, corner.y, 1}, found[index] - corner});
  }
  return samples;
}

/// A shift that is too large for following corners, in pixels of the fine level.
CameraMotion rough_shift(const Pyramid& before, const Pyramid& after) {
  const cv::Mat later = without_lighting(after[kCoarse]);
  const cv::Point reach(later.cols / 5, later.rows / 5);
  const cv::Rect center(reach, cv::Point(later.size()) - reach);
  cv::Mat likeness;
  cv::matchTemplate(later, without_lighting(before[kCoarse])(center), likeness,
                    cv::TM_CCOEFF_NORMED);
  cv::Point best;
  cv::minMaxLoc(likeness, nullptr, nullptr, nullptr, &best);
  const cv::Point2f shift = (best - reach) * (1 << (kCoarse - kFine));
  return {0, 0, shift.x, 0, 0, shift.y};
}

bool is_still(std::span<const FlowSample> samples) {
  constexpr float kStillPixels = 0.08F;
  // Under a half, as a screen or someone who was not found may cover most corners.
  constexpr double kStillShare = 0.4;
  std::vector<float> lengths;
  for (const FlowSample& sample : samples) lengths.push_back(cv::norm(sample.flow));
  return quantile(lengths, kStillShare) < kStillPixels;
}

/// In pixels of the fine level.
struct Fit {
  CameraMotion camera;
  std::vector<FlowSample> strays;  ///< Of the corners that agree with it.
};

Fit fit_of(std::vector<FlowSample> samples) {
  constexpr double kMostStray = 1.5;  // More is something that moves by itself.
  if (samples.size() < kLeastCorners) return {};
  const CameraMotion camera =
      is_still(samples) ? CameraMotion() : camera_motion(samples, kStiffness);
  for (FlowSample& sample : samples) sample.flow -= camera * sample.place;
  std::erase_if(samples,
                [](const FlowSample& sample) { return cv::norm(sample.flow) > kMostStray; });
  return {camera, std::move(samples)};
}

Background background_of(Fit fit, int rows) {
  if (fit.strays.size() < kLeastCorners) return {.is_blank = true};
  if (fit.camera == CameraMotion()) return {};
  const float pixel = 1.F / rows;
  for (FlowSample& stray : fit.strays) {
    stray = {{stray.place[0] * pixel, stray.place[1] * pixel, 1}, stray.flow * pixel};
  }
  fit.camera(0, 2) *= pixel;
  fit.camera(1, 2) *= pixel;
  return {fit.camera, std::move(fit.strays)};
}

}  // namespace

Pyramid pyramid_of(const cv::Mat& gray) {
  Pyramid pyramid{gray};
  for (size_t level = 1; level < pyramid.size(); ++level) {
    cv::resize(pyramid[level - 1], pyramid[level], {}, 0.5, 0.5, cv::INTER_AREA);
  }
  return pyramid;
}

CameraMotion Background::near(cv::Point2f place) const {
  constexpr size_t kNearest = 9;
  if (strays.size() < 2 * kNearest) return camera;
  std::vector<FlowSample> nearest(kNearest);
  const auto distance = [&](const FlowSample& sample) {
    return cv::norm(sample.place - cv::Vec3f(place.x, place.y, 1));
  };
  std::ranges::partial_sort_copy(strays, nearest, {}, distance, distance);
  const cv::Vec2f shift = median_flow(nearest);
  return camera + CameraMotion(0, 0, shift[0], 0, 0, shift[1]);
}

std::optional<Background> background_between(const Pyramid& before, const Pyramid& after,
                                             std::span<const cv::Rect2f> people) {
  constexpr double kNoiseLevel = 3;
  constexpr double kUnlikeLevel = 8;
  constexpr double kMostUnlike = 0.25;
  const cv::Mat outside = outside_of(people, after[kMiddle].size());
  cv::Mat difference;
  cv::absdiff(before[kMiddle], after[kMiddle], difference);
  const cv::Mat changed = difference > kNoiseLevel;
  if (!cv::hasNonZero(changed & outside)) {
    return Background{.is_blank = cv::hasNonZero(changed) && !has_edges(after[kMiddle], outside)};
  }

  const std::vector<cv::Point2f> corners = corners_of(before[kMiddle], outside);
  if (corners.size() < kLeastCorners) return Background{.is_blank = true};
  const cv::Mat earlier = without_lighting(before[kFine]);
  const cv::Mat later = without_lighting(after[kFine]);
  Fit fit = fit_of(followed(earlier, later, corners, {}));
  const auto try_from = [&](const CameraMotion& guess) {
    Fit other = fit_of(followed(earlier, later, corners, guess));
    if (other.strays.size() > fit.strays.size()) fit = std::move(other);
  };
  const auto holds = [&](double share) { return fit.strays.size() >= share * corners.size(); };
  const bool stood = fit.strays.size() >= kLeastCorners && fit.camera == CameraMotion();
  if (!stood && !holds(0.5)) try_from(rough_shift(before, after));
  // A turn takes the corners on one side too far to be found at first.
  if (fit.camera != CameraMotion() && !holds(0.85)) try_from(fit.camera);

  const bool is_lost = fit.strays.size() < std::max(kLeastCorners, corners.size() / 4);
  if (is_lost) {  // To noise, or to a cut.
    cv::absdiff(without_lighting(before[kMiddle]), without_lighting(after[kMiddle]), difference);
    const int unlike = cv::countNonZero((difference > kUnlikeLevel) & outside);
    if (unlike > kMostUnlike * cv::countNonZero(outside)) return std::nullopt;
  }
  return background_of(std::move(fit), later.rows);
}

}  // namespace kinlens::signal
