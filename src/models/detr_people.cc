#include <algorithm>
#include <cmath>

#include "models/detr.h"

namespace kinlens::models {
namespace {

/// Two boxes that share this much of their union show one person.
constexpr float kSameOverlap = 0.7F;

float person_score(std::span<const float> logits) {
  float sum = 0;
  for (const float logit : logits) sum += std::exp(logit - logits[Detr::kPersonClass]);
  return 1 / sum;
}

bool show_one_person(const cv::Rect2f& first, const cv::Rect2f& second) {
  const float shared = (first & second).area();
  return shared >= kSameOverlap * (first.area() + second.area() - shared);
}

}  // namespace

std::vector<FoundPerson> Detr::people_among(const Guesses& guesses, float least_score) {
  std::vector<FoundPerson> found;
  for (size_t query = 0; query < guesses.logits.rows(); ++query) {
    const float score = person_score(guesses.logits.row(query));
    const std::span<const float> row = guesses.boxes.row(query);
    const cv::Rect2f box = cv::Rect2f(row[0] - row[2] / 2, row[1] - row[3] / 2, row[2], row[3]) &
                           cv::Rect2f(0, 0, 1, 1);
    if (score >= least_score && !box.empty()) found.push_back({box, score});
  }
  std::ranges::stable_sort(found, std::greater(), &FoundPerson::score);

  std::vector<FoundPerson> people;
  for (const FoundPerson& person : found) {
    const auto is_same = [&](const FoundPerson& kept) {
      return show_one_person(kept.box, person.box);
    };
    if (std::ranges::none_of(people, is_same)) people.push_back(person);
  }
  return people;
}

}  // namespace kinlens::models
