#include "perceive/person_finder.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <span>

#include "signal/boxes.h"

namespace kinlens::perceive {
namespace {

using signal::Sighting;

constexpr float kLeastScore = 0.5F;
/// Sides of the squares that the detector sees.
constexpr int kCloserPixels = 256;
constexpr int kFramedPixels = 192;
/// The most people who are followed at once. The work grows with their number.
constexpr size_t kMostPeople = 20;
/// Shares of a box that lie in another.
constexpr float kCrowded = 0.3F;
constexpr float kContained = 0.7F;

/// The detector knows pictures that were exposed well. Returns false for a blank one.
bool brighten(cv::Mat& rgb) {
  constexpr double kLeastRange = 10;
  constexpr double kBright = 200;
  constexpr double kMostGain = 8;
  double darkest = 0;
  double brightest = 0;
  cv::minMaxIdx(rgb.reshape(1), &darkest, &brightest);
  if (brightest < kBright) rgb *= std::min(kMostGain, kBright / std::max(brightest, 1.0));
  return brightest - darkest >= kLeastRange;
}

/// Whether they are one person with and without the legs, or a close-up with and without some of
/// the wall. A child who is held has a top of their own.
bool share_a_head(cv::Rect2f first, cv::Rect2f second) {
  constexpr float kSame = 0.12F;
  constexpr float kCloseUpArea = 0.25F;
  constexpr float kWithin = 0.9F;
  if (std::abs(first.y - second.y) >= kSame * std::min(first.height, second.height)) return false;
  const float across = kSame * std::max(first.width, second.width);
  return (std::abs(first.x - second.x) < across &&
          std::abs(first.br().x - second.br().x) < across) ||
         (std::max(first.area(), second.area()) > kCloseUpArea &&
          signal::nesting(first, second) > kWithin);
}

/// With boxes in shares of `rgb`.
std::vector<Sighting> sightings_of(cv::Mat rgb, const models::Detr& detr) {
  std::vector<Sighting> sightings;
  if (!brighten(rgb)) return sightings;
  for (const auto& [box, score] : detr.people(rgb, kLeastScore)) {
    if (sightings.size() == kMostPeople) break;
    const auto nesting = [&](const Sighting& other) { return signal::nesting(box, other.box); };
    // A doubtful box within or around a likelier one is a part of that person, or a group.
    const auto is_nested = [&](const Sighting& other) { return nesting(other) > kContained; };
    const auto is_part = [&](const Sighting& other) { return share_a_head(box, other.box); };
    if (box.empty() || std::ranges::any_of(sightings, is_part) ||
        (score < signal::kSureScore && std::ranges::any_of(sightings, is_nested)))
      continue;
    const cv::Size2f size = rgb.size();
    Sighting sighting{box, score,
                      signal::Look::of(rgb, signal::scaled(box, size.width, size.height))};
    for (Sighting& other : sightings) {
      if (nesting(other) > kCrowded) other.is_crowded = sighting.is_crowded = true;
    }
    sightings.push_back(sighting);
  }
  return sightings;
}

/// As much as possible of it lies in the picture.
cv::Rect2f square_around(cv::Rect2f place, float aspect) {
  constexpr float kLeastSide = 0.4F;
  const float side =
      std::min(std::max(2 * signal::longer_side(place), kLeastSide), std::max(aspect, 1.F));
  const auto start = [&](float center, float extent) {
    return side >= extent ? (extent - side) / 2 : std::clamp(center - side / 2, 0.F, extent - side);
  };
  const cv::Point2f center = signal::center_of(place);
  return {start(center.x, aspect), start(center.y, 1), side, side};
}

/// `part` is a square, and what of it lies outside the picture is black.
std::vector<Sighting> people_within(const media::Picture& picture, float aspect,
                                    const models::Detr& detr, cv::Rect2f part, int pixels,
                                    int turns) {
  cv::Mat rgb = picture.rgb(signal::scaled(part, 1 / aspect, 1), {pixels, pixels});
  for (int turn = 0; turn < turns; ++turn) cv::rotate(rgb.clone(), rgb, cv::ROTATE_90_CLOCKWISE);
  std::vector<Sighting> sightings = sightings_of(rgb, detr);
  for (Sighting& sighting : sightings) {
    cv::Rect2f box = sighting.box;
    for (int turn = 0; turn < turns; ++turn) box = {box.y, 1 - box.br().x, box.height, box.width};
    sighting.box =
        (signal::scaled(box, part.width, part.height) + part.tl()) & cv::Rect2f(0, 0, aspect, 1);
  }
  std::erase_if(sightings, [](const Sighting& sighting) { return sighting.box.empty(); });
  return sightings;
}

/// The detector doubts a head that fills the picture, and misplaces its box, but not in a frame.
bool is_too_close(std::span<const Sighting> sightings, float aspect) {
  constexpr float kLeastShare = 0.4F;
  constexpr float kCertainScore = 0.98F;
  return !sightings.empty() && sightings.front().score < kCertainScore &&
         sightings.front().box.area() >= kLeastShare * aspect;
}

}  // namespace

std::vector<Sighting> people_in(const media::Picture& picture, float aspect,
                                const models::Detr& detr) {
  std::vector<Sighting> sightings =
      sightings_of(picture.rgb(models::Detr::picture_size(picture.size())), detr);
  for (Sighting& sighting : sightings) sighting.box = signal::scaled(sighting.box, aspect, 1);
  if (!is_too_close(sightings, aspect)) return sightings;

  constexpr float kFramed = 1.7F;  // Of the shorter side.
  const float side = std::max({aspect, 1.F, kFramed * std::min(aspect, 1.F)});
  std::vector<Sighting> framed = people_within(
      picture, aspect, detr, {(aspect - side) / 2, (1 - side) / 2, side, side}, kFramedPixels, 0);
  return !framed.empty() && framed.front().score > sightings.front().score ? framed : sightings;
}

std::vector<Sighting> people_near(const media::Picture& picture, float aspect,
                                  const models::Detr& detr, cv::Rect2f place, int turns) {
  std::vector<Sighting> sightings =
      people_within(picture, aspect, detr, square_around(place, aspect), kCloserPixels, turns);
  for (Sighting& sighting : sightings) sighting.turns = turns;
  return sightings;
}

}  // namespace kinlens::perceive
