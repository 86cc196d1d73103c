// What lies around DETR's network: the size of its picture, and the people in its answer.

#include <algorithm>
#include <cmath>

#include "models/detr.h"

namespace kinlens::models {
namespace {

/// Time grows with the area. Less gave more false people, and twice as much found more only among
/// those under a fifth of the picture's height.
constexpr double kArea = 398 * 224;
constexpr double kShortestSide = 160;
constexpr double kLongestSide = 1024;

/// Shares of two boxes' union that lie in both. DETR's queries see each other, so a second one for
/// the same person is doubtful; two that are sure are two people, such as a child on a lap.
constexpr float kSameIfDoubtful = 0.7F;
constexpr float kSameIfSure = 0.9F;
constexpr float kSureScore = 0.9F;

float person_score(std::span<const float> logits) {
  float sum = 0;
  for (const float logit : logits) sum += std::exp(logit - logits[Detr::kPersonClass]);
  return 1 / sum;
}

/// DETR learned on sides of 480 pixels and more, and places a feature by the far edge of its cell.
/// The few cells of a short side push boxes away from its start, which cuts off heads: by 5 to 8
/// pixels of 224, and by none of 300, beside the boxes that it finds in a large picture.
float unshifted(float share, int side) {
  constexpr float kUnshiftedSide = 300;
  constexpr float kShiftPerPixel = 0.1F;
  constexpr float kLargestShift = 8;
  const float pixels = std::clamp(kShiftPerPixel * (kUnshiftedSide - side), 0.F, kLargestShift);
  return std::clamp(share - (1 - share) * pixels / side, 0.F, 1.F);
}

cv::Rect2f box_of(std::span<const float> row, cv::Size picture) {
  const auto corner = [&](float toward) {
    return cv::Point2f(unshifted(row[0] + toward * row[2], picture.width),
                       unshifted(row[1] + toward * row[3], picture.height));
  };
  return {corner(-0.5F), corner(0.5F)};
}

bool repeats(const FoundPerson& person, const FoundPerson& likelier) {
  const float shared = (person.box & likelier.box).area();
  const float either = person.box.area() + likelier.box.area() - shared;
  return shared >= either * (person.score < kSureScore ? kSameIfDoubtful : kSameIfSure);
}

}  // namespace

cv::Size Detr::picture_size(cv::Size video) {
  CV_Assert(!video.empty());
  const double shorter = std::min(video.width, video.height);
  const double longer = std::max(video.width, video.height);
  const double by_area = std::sqrt(kArea / (shorter * longer));
  const double scale = std::min(std::max(by_area, kShortestSide / shorter), kLongestSide / longer);
  return {std::max(1, cvRound(video.width * scale)), std::max(1, cvRound(video.height * scale))};
}

std::vector<FoundPerson> Detr::people_among(const Guesses& guesses, float least_score) {
  std::vector<FoundPerson> found;
  for (size_t query = 0; query < guesses.logits.rows(); ++query) {
    const FoundPerson person{box_of(guesses.boxes.row(query), guesses.picture),
                             person_score(guesses.logits.row(query))};
    if (person.score >= least_score && !person.box.empty()) found.push_back(person);
  }
  std::ranges::stable_sort(found, std::greater(), &FoundPerson::score);

  std::vector<FoundPerson> people;
  for (const FoundPerson& person : found) {
    const auto is_repeated = [&](const FoundPerson& kept) { return repeats(person, kept); };
    if (std::ranges::none_of(people, is_repeated)) people.push_back(person);
  }
  return people;
}

}  // namespace kinlens::models
