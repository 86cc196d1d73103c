#include "interpret/stances.h"

#include <algorithm>
#include <cmath>

#include "signal/boxes.h"
#include "signal/quantile.h"

namespace kinlens::interpret {
namespace {

using namespace std::chrono_literals;

constexpr size_t steps_of(Time time) { return time / kStanceStep; }

/// The width of a body with the arms down, in its heights.
constexpr float kBodyWidth = 0.36F;

template <typename Value>
std::span<const Value> around(std::span<const Value> values, size_t index, size_t reach) {
  const size_t first = index - std::min(index, reach);
  return values.subspan(first, std::min(values.size(), index + reach + 1) - first);
}

/// A box twice as wide as tall is someone lying down, whose feet may well be in the picture.
bool shows_feet(cv::Rect2f box) {
  return !signal::touches_bottom(box) || box.width > 2 * box.height;
}

/// Fills in the brief rises of the feet in the picture, which are jumps and steps, and keeps a walk
/// away from the camera as it is.
std::vector<float> grounded(std::span<const float> bottoms) {
  constexpr size_t kReach = steps_of(500ms);
  std::vector<float> lowest(bottoms.size());
  std::vector<float> floor(bottoms.size());
  for (size_t index = 0; index < bottoms.size(); ++index)
    lowest[index] = std::ranges::max(around(bottoms, index, kReach));
  for (size_t index = 0; index < bottoms.size(); ++index)
    floor[index] = std::ranges::min(around<float>(lowest, index, kReach));
  return floor;
}

float height_at(std::span<const Stance> stances, size_t index) {
  constexpr float kSameFloor = 0.06F;  // Of the box's longer side.
  const Stance& own = stances[index];
  const float floor = own.feet.y - own.aim.offset.y;
  std::vector<float> sizes;
  for (const Stance& other : around(stances, index, steps_of(own.shows_feet ? 30s : 2s))) {
    if (other.aim.view != own.aim.view || other.shows_feet != own.shows_feet) continue;
    if (!own.shows_feet) {
      sizes.push_back(std::max(other.box.height, other.box.width / kBodyWidth));
    } else if (std::abs(other.feet.y - other.aim.offset.y - floor) <=
               kSameFloor * signal::longer_side(own.box)) {
      sizes.push_back(signal::longer_side(other.box));
    }
  }
  // Raised arms make a box taller than the body now and then, and spread ones make it wider.
  return signal::quantile(std::move(sizes), own.shows_feet ? 0.75 : 0.3);
}

}  // namespace

std::vector<Stance> stances_of(const Appearance& appearance, const Views& views) {
  const Interval span = appearance.span();
  std::vector<Stance> stances;
  std::vector<float> bottoms;
  for (int64_t step = span.begin / kStanceStep; step * kStanceStep < span.end; ++step) {
    const Interval part = span.clamped_to({step * kStanceStep, (step + 1) * kStanceStep});
    const Time middle =
        std::min(part.begin + part.duration() / 2, appearance.moments.back().span.end);
    const cv::Rect2f box = appearance.box_at(middle);
    stances.push_back({.step = step,
                       .seconds = to_seconds(part.duration()),
                       .box = box,
                       .shows_feet = shows_feet(box),
                       .aim = views.at(middle)});
    bottoms.push_back(box.br().y - stances.back().aim.offset.y);
  }
  const std::vector<float> floor = grounded(bottoms);
  for (size_t index = 0; index < stances.size(); ++index) {
    Stance& stance = stances[index];
    stance.feet = {signal::center_of(stance.box).x, floor[index] + stance.aim.offset.y};
  }
  for (size_t index = 0; index < stances.size(); ++index)
    stances[index].height = height_at(stances, index);
  return stances;
}

float way_between(const Stance& from, const Stance& to) {
  // In picture heights, as on phones and webcams. At this distance from the lens, in body heights,
  // a body fills the picture.
  constexpr float kFocalLength = 1.1F;
  constexpr float kMostDepthToRise = 5;
  const cv::Point2f way =
      (to.feet - to.aim.offset - from.feet + from.aim.offset) * 2 / (from.height + to.height);
  if (!from.shows_feet || !to.shows_feet) return std::abs(way.x);
  // Someone who walks away both shrinks and rises in the picture. Shrinking alone is sitting down.
  const float farther = kFocalLength * (1 / to.height - 1 / from.height);
  const float rise = std::abs(way.y);
  const float depth =
      farther * way.y < 0 ? std::clamp(std::abs(farther), rise, kMostDepthToRise * rise) : rise;
  return std::hypot(way.x, depth);
}

float distance_between(const Stance& own, const Stance& other) {
  return static_cast<float>(cv::norm(other.feet - own.feet)) / own.height;
}

float stature_of(const Stance& stance) {
  // A body's size grows with the distance of its feet below the horizon. That lies within the
  // picture for a camera at eye level, and above it for one under the ceiling.
  constexpr float kHorizon = 0.1F;
  constexpr float kLeastBelow = 0.15F;
  // An adult who sits is no taller than a child who stands, but is wider.
  const float bulk = std::sqrt(stance.box.area() / kBodyWidth);
  return std::log(std::sqrt(stance.height * bulk) /
                  std::max(stance.feet.y - kHorizon, kLeastBelow));
}

}  // namespace kinlens::interpret
