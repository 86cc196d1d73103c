#include "signal/look.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <span>

#include "signal/boxes.h"

namespace kinlens::signal {
namespace {

using Colors = std::array<float, Look::kColors>;

constexpr int kLevels = 6;
constexpr int kHues = 3;  // On each of two axes.
static_assert(kLevels * kHues * kHues == Look::kColors);

const cv::Size kBody(12, 30);
/// Columns on each side that show the surroundings.
constexpr int kBeside = 4;

/// Where each part ends, in standing heights from the top, and how much it says about a person.
constexpr std::array<float, Look::kParts> kPartEnds{0.16F, 0.52F, 1};
constexpr std::array<float, Look::kParts> kPartWeights{0.15F, 0.55F, 0.3F};

/// Shares a color between its eight nearest bins, so that a little more light moves little weight.
void for_each_bin(cv::Vec3b color, auto use) {
  // Color differences grow with the light, and in the dark they are mostly noise.
  const float reach = 8 + 0.12F * static_cast<float>(color[0]);
  const std::array<float, 3> place{std::sqrt(static_cast<float>(color[0]) / 255) * (kLevels - 1),
                                   1 + static_cast<float>(color[1] - 128) / reach,
                                   1 + static_cast<float>(color[2] - 128) / reach};
  constexpr std::array kBins{kLevels, kHues, kHues};
  for (int corner = 0; corner < 8; ++corner) {
    int bin = 0;
    float weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const float at = std::clamp(place[axis], 0.F, static_cast<float>(kBins[axis] - 1));
      const int below = std::min(static_cast<int>(at), kBins[axis] - 2);
      const int up = (corner >> axis) & 1;
      bin = bin * kBins[axis] + below + up;
      weight *= 1 - std::abs(at - static_cast<float>(below + up));
    }
    use(bin, weight);
  }
}

/// The box and the columns beside it, as YCrCb. The fourth channel is 0 outside the picture.
cv::Mat4b patch_of(const cv::Mat& rgb, cv::Rect2f box) {
  const float across = box.width / static_cast<float>(kBody.width);
  const float down = box.height / static_cast<float>(kBody.height);
  const cv::Matx23f source(across, 0, box.x + (0.5F - kBeside) * across - 0.5F, 0, down,
                           box.y + 0.5F * down - 0.5F);
  const auto sampled = [&](const cv::Mat& picture, int border) {
    cv::Mat patch;
    cv::warpAffine(picture, patch, source, {kBody.width + 2 * kBeside, kBody.height},
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, border);
    return patch;
  };
  cv::Mat colors = sampled(rgb, cv::BORDER_REPLICATE);
  cv::cvtColor(colors, colors, cv::COLOR_RGB2YCrCb);
  cv::Mat patch;
  cv::merge(std::vector{colors, sampled(cv::Mat1b(rgb.size(), 1), cv::BORDER_CONSTANT)}, patch);
  return patch;
}

/// How much of a standing body the box holds, judged by its width if the picture cuts it off.
float share_of_body(cv::Rect2f box, cv::Size picture) {
  constexpr float kUsualWidth = 0.36F;
  const float unit = 1 / static_cast<float>(picture.height);
  if (!touches_bottom(scaled(box, unit, unit))) return 1;
  return std::clamp(kUsualWidth * box.height / box.width, 0.3F, 1.F);
}

float sum_of(std::span<const float> values) { return std::reduce(values.begin(), values.end()); }

}  // namespace

Look Look::of(const cv::Mat& rgb, cv::Rect2f box) {
  const cv::Mat4b patch = patch_of(rgb, box);
  const float shown = share_of_body(box, rgb.size());
  std::array<Colors, kParts> inside{};
  std::array<Colors, kParts> beside{};
  for (int y = 0; y < patch.rows; ++y) {
    const float height = shown * (static_cast<float>(y) + 0.5F) / static_cast<float>(patch.rows);
    const size_t part = std::ranges::lower_bound(kPartEnds, height) - kPartEnds.begin();
    for (int x = 0; x < patch.cols; ++x) {
      const cv::Vec4b& pixel = patch(y, x);
      if (pixel[3] == 0) continue;
      const float off_center =
          static_cast<float>(2 * x + 1 - patch.cols) / static_cast<float>(kBody.width);
      const bool is_inside = std::abs(off_center) < 1;
      const float weight = is_inside ? 1 - off_center * off_center : 1;
      Colors& colors = is_inside ? inside[part] : beside[part];
      for_each_bin({pixel[0], pixel[1], pixel[2]},
                   [&](int bin, float share) { colors[bin] += weight * share; });
    }
  }

  Look look;
  for (size_t part = 0; part < kParts; ++part) {
    const float body = sum_of(inside[part]);
    if (body == 0) continue;
    const float around = std::max(sum_of(beside[part]), 1.F);
    const auto weights = std::span(look.weights).subspan(part * kColors, kColors);
    // A color keeps the share by which it is likelier on the body than beside it.
    std::ranges::transform(inside[part], beside[part], weights.begin(), [&](float in, float out) {
      const float own = in > 0 ? in / (in + out * body / around) : 0;
      return in * own * own;
    });
    const float total = sum_of(weights);
    for (float& weight : weights) weight /= total;
  }
  return look;
}

void Look::add(const Look& other, float weight) {
  for (size_t index = 0; index < weights.size(); ++index)
    weights[index] += weight * other.weights[index];
}

float Look::distance_to(const Look& other) const {
  float distance = 0;
  float shown = 0;
  for (size_t part = 0; part < kParts; ++part) {
    const auto ours = std::span(weights).subspan(part * kColors, kColors);
    const auto theirs = std::span(other.weights).subspan(part * kColors, kColors);
    const float totals = sum_of(ours) * sum_of(theirs);
    if (totals == 0) continue;
    const float shared =
        std::transform_reduce(ours.begin(), ours.end(), theirs.begin(), 0.F, std::plus(),
                              [](float a, float b) { return std::sqrt(a * b); });
    // Hellinger's distance.
    distance += kPartWeights[part] * std::sqrt(std::max(0.F, 1 - shared / std::sqrt(totals)));
    shown += kPartWeights[part];
  }
  return shown > 0 ? distance / shown : 1;
}

}  // namespace kinlens::signal
