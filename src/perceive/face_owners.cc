#include "perceive/face_owners.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "signal/boxes.h"

namespace kinlens::perceive {
namespace {

// A face's height, as a share of the longer side of its body's box. An adult's is a tenth.
constexpr float kSmallest = 1 / 18.0F;
constexpr float kLargest = 1.25F;

// In face heights, from the face's center to the edge beyond the crown. Raised arms make it 2.5.
constexpr float kUsualHeadroom = 0.7F;
constexpr float kMostHeadroom = 3.2F;

/// How far a ray from a point in the box goes before it leaves.
float distance_to_edge(cv::Point2f from, cv::Point2f direction, cv::Rect2f box) {
  const auto along = [](float place, float step, float low, float high) {
    return step == 0 ? INFINITY : ((step > 0 ? high : low) - place) / step;
  };
  return std::min(along(from.x, direction.x, box.x, box.br().x),
                  along(from.y, direction.y, box.y, box.br().y));
}

/// Zero for a head in the middle of one end of the box. Empty if it cannot be that body's.
std::optional<float> misfit(const cv::RotatedRect& face, cv::Rect2f body) {
  if (!is_within(face, body)) return {};
  const float roll = face.angle * std::numbers::pi_v<float> / 180;
  const cv::Point2f up(std::sin(roll), -std::cos(roll));
  const float headroom = distance_to_edge(face.center, up, body) / face.size.height;
  if (headroom > kMostHeadroom) return {};
  const auto aside = static_cast<float>(std::abs(up.cross(face.center - signal::center_of(body))));
  return std::abs(headroom - kUsualHeadroom) + aside / face.size.height / 2;
}

}  // namespace

bool is_within(const cv::RotatedRect& face, cv::Rect2f body) {
  const float share = face.size.height / signal::longer_side(body);
  return body.contains(face.center) && share >= kSmallest && share <= kLargest;
}

std::vector<std::optional<size_t>> own_faces(std::span<const cv::Rect2f> bodies,
                                             std::span<const cv::RotatedRect> faces) {
  std::vector<std::tuple<float, size_t, size_t>> pairs;
  for (size_t body = 0; body < bodies.size(); ++body) {
    for (size_t face = 0; face < faces.size(); ++face) {
      if (const auto cost = misfit(faces[face], bodies[body]))
        pairs.emplace_back(*cost, body, face);
    }
  }
  std::ranges::sort(pairs);
  std::vector<std::optional<size_t>> owned(bodies.size());
  std::vector<bool> is_given(faces.size());
  for (const auto& [cost, body, face] : pairs) {
    if (owned[body] || is_given[face]) continue;
    owned[body] = face;
    is_given[face] = true;
  }
  return owned;
}

}  // namespace kinlens::perceive
