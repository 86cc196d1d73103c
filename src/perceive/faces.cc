#include "perceive/faces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "perceive/face_owners.h"
#include "signal/boxes.h"

// Note [A face is found twice]
// YuNet misses most faces that lie sideways, and scores the back of a head as it does a face that
// is small or tilted. So a wide look at a body only suggests places. Each is then looked at
// closely, at one size and turned upright, where a real face scores high and little else does. A
// close look costs a third of a wide one.
//
// Faces here are in pixels, and their angle is their roll.
namespace kinlens::perceive {
namespace {

using signal::center_of;
using signal::centered_at;
using signal::scaled;

constexpr float kDegree = std::numbers::pi_v<float> / 180;
constexpr float kSmallestBodyPixels = 100;  // Its face has about 10, which is YuNet's limit.

constexpr float kHeadLookPixels = 128 * 128;
constexpr float kBodyLookPixels = 160 * 160;
constexpr float kSuggestedScore = 0.5F;
constexpr size_t kMostSuggestions = 3;  // Of one look.

constexpr int kCloseSide = 96;
constexpr float kCloseFilled = 0.4F;
constexpr float kLeastScore = 0.7F;
constexpr float kSureScore = 0.88F;  // No other turn is tried.

struct Glimpse {
  cv::RotatedRect face;
  float score = 0;
};

/// A part of the picture, as the detector is shown it.
struct View {
  cv::Mat rgb;
  cv::Matx23f picture_from_view;

  cv::Point2f in_picture(cv::Point2f point) const {
    const cv::Vec2f mapped = picture_from_view * cv::Vec3f(point.x, point.y, 1);
    return {mapped[0], mapped[1]};
  }

  Glimpse in_picture(const models::FoundFace& found) const {
    const auto length = [&](cv::Point2f line) {
      return static_cast<float>(cv::norm(in_picture(line) - in_picture(cv::Point2f())));
    };
    // Unlike the line between the eyes, this one holds for a face in profile.
    const cv::Point2f up = in_picture((found.eyes[0] + found.eyes[1]) / 2) -
                           in_picture((found.mouth_corners[0] + found.mouth_corners[1]) / 2);
    return {{in_picture(center_of(found.box)),
             {length({found.box.width, 0}), length({0, found.box.height})},
             std::atan2(up.x, -up.y) / kDegree},
            found.score};
  }

  View turned_clockwise() const {
    View turned;
    cv::rotate(rgb, turned.rgb, cv::ROTATE_90_CLOCKWISE);
    turned.picture_from_view =
        picture_from_view * cv::Matx33f(0, 1, 0, -1, 0, static_cast<float>(rgb.rows), 0, 0, 1);
    return turned;
  }
};

/// With `scale` pixels for each of the picture's.
View view_of(const media::Picture& picture, cv::Point2f center, float scale, cv::Size size) {
  const cv::Rect2f part = centered_at(center, cv::Size2f(size) / scale);
  const cv::Size2f whole = picture.size();
  return {picture.rgb(scaled(part, 1 / whole.width, 1 / whole.height), size),
          {1 / scale, 0, part.x, 0, 1 / scale, part.y}};
}

/// A part with about that many pixels, widened to the detector's cells.
View wide_view(const media::Picture& picture, cv::Rect2f part, float pixels) {
  constexpr float kCell = models::Yunet::kCell;
  constexpr float kMostCells = 10;
  const float wanted = std::sqrt(pixels / part.area()) / kCell;
  const auto cells = [&](float side) {
    return std::clamp(std::round(side * wanted), 2.0F, kMostCells);
  };
  const cv::Size2f size(cells(part.width) * kCell, cells(part.height) * kCell);
  return view_of(picture, center_of(part),
                 std::min(size.width / part.width, size.height / part.height), size);
}

View close_view(const media::Picture& picture, const cv::RotatedRect& face, int side,
                float filled) {
  const float scale = side * filled / std::max(face.size.width, face.size.height);
  const int unturned_side = side * 3 / 2;  // Holds the square at any angle.
  const View unturned = view_of(picture, face.center, scale, {unturned_side, unturned_side});
  const float cos = std::cos(face.angle * kDegree);
  const float sin = std::sin(face.angle * kDegree);
  // `edge` is 1 where coordinates count from a pixel's center, and 0 where from its corner.
  const auto unturned_from_view = [&](float edge) {
    const float from = (side - edge) / 2;
    const float to = (unturned_side - edge) / 2;
    return cv::Matx33f(cos, -sin, to - (cos - sin) * from, sin, cos, to - (sin + cos) * from, 0, 0,
                       1);
  };
  View view{{}, unturned.picture_from_view * unturned_from_view(0)};
  cv::warpAffine(unturned.rgb, view.rgb, unturned_from_view(1).get_minor<2, 3>(0, 0), {side, side},
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return view;
}

bool is_same_place(const cv::RotatedRect& one, const cv::RotatedRect& other) {
  return cv::norm(one.center - other.center) < std::max(one.size.height, other.size.height) / 2;
}

/// With a margin, since a box often cuts the head.
cv::Rect2f whole_of(cv::Rect2f body) {
  return signal::grown(body, 0.05F * std::min(body.width, body.height));
}

/// Where the head of someone who stands or sits is.
cv::Rect2f top_of(cv::Rect2f body) {
  cv::Rect2f top = whole_of(body);
  top.height = std::min(top.height, std::max(top.width, 0.4F * top.height));
  return top;
}

/// The faces of one picture, as they come to light.
class Search {
 public:
  Search(const models::Yunet& detector, const media::Picture& picture,
         std::vector<cv::Rect2f> bodies)
      : detector_(detector), picture_(picture), bodies_(std::move(bodies)) {}

  void look_at_top(size_t body) {
    look(wide_view(picture_, top_of(bodies_[body]), kHeadLookPixels), body);
  }

  void look_all_ways(size_t body) {
    if (owned()[body]) return;
    View view = wide_view(picture_, whole_of(bodies_[body]), kBodyLookPixels);
    for (int turn = 0; turn < 4 && !owned()[body]; ++turn) {
      view = view.turned_clockwise();
      look(view, body);
    }
  }

  std::vector<std::optional<Face>> faces() const {
    const cv::Size2f whole = picture_.size();
    std::vector<std::optional<Face>> faces;
    for (const std::optional<size_t> index : owned()) {
      faces.emplace_back();
      if (!index) continue;
      const cv::RotatedRect& face = faces_[*index];
      const float cos = std::cos(face.angle * kDegree);
      const float sin = std::sin(face.angle * kDegree);
      const cv::Size2f oval(std::hypot(face.size.width * cos, face.size.height * sin),
                            std::hypot(face.size.width * sin, face.size.height * cos));
      faces.back() = Face{scaled(centered_at(face.center, oval), 1 / whole.width, 1 / whole.height),
                          scores_[*index], face.angle};
    }
    return faces;
  }

 private:
  std::vector<std::optional<size_t>> owned() const { return own_faces(bodies_, faces_); }

  bool is_known(const cv::RotatedRect& place) const {
    return std::ranges::any_of(faces_,
                               [&](const auto& face) { return is_same_place(face, place); });
  }

  void look(const View& view, size_t body) {
    size_t tried = 0;
    for (const models::FoundFace& found : detector_.faces(view.rgb, kSuggestedScore)) {
      const cv::RotatedRect place = view.in_picture(found).face;
      if (!is_within(place, bodies_[body]) || is_known(place)) continue;
      if (++tried > kMostSuggestions) break;
      const Glimpse best = look_closely(place);
      if (best.score < kLeastScore || is_known(best.face)) continue;
      faces_.push_back(best.face);
      scores_.push_back(best.score);
    }
  }

  /// A face upside down often passes for an upright one, so the best of the turns counts.
  Glimpse look_closely(const cv::RotatedRect& place) const {
    Glimpse best;
    View view = close_view(picture_, place, kCloseSide, kCloseFilled);
    for (int turn = 0; turn < 4 && best.score < kSureScore; ++turn) {
      for (const models::FoundFace& found : detector_.faces(view.rgb, kSuggestedScore)) {
        const Glimpse seen = view.in_picture(found);
        if (seen.score > best.score && is_same_place(seen.face, place)) best = seen;
      }
      view = view.turned_clockwise();
    }
    return best;
  }

  const models::Yunet& detector_;
  const media::Picture& picture_;
  std::vector<cv::Rect2f> bodies_;
  std::vector<cv::RotatedRect> faces_;
  std::vector<float> scores_;
};

cv::Rect2f in_pixels(cv::Rect2f box, cv::Size2f picture) {
  return scaled(box, picture.width, picture.height);
}

}  // namespace

bool could_show_face(cv::Size picture, cv::Rect2f body) {
  const cv::Rect2f box = in_pixels(body & cv::Rect2f(0, 0, 1, 1), picture);
  return std::min(box.width, box.height) >= 1 &&
         std::max(box.width, box.height) >= kSmallestBodyPixels;
}

std::vector<std::optional<Face>> faces_of(const models::Yunet& detector,
                                          const media::Picture& picture,
                                          std::span<const cv::Rect2f> bodies) {
  std::vector<cv::Rect2f> boxes;
  std::vector<size_t> large;
  for (const cv::Rect2f body : bodies) {
    if (could_show_face(picture.size(), body)) large.push_back(boxes.size());
    boxes.push_back(in_pixels(body & cv::Rect2f(0, 0, 1, 1), picture.size()));
  }
  Search search(detector, picture, std::move(boxes));
  for (const size_t body : large) search.look_at_top(body);
  for (const size_t body : large) search.look_all_ways(body);
  return search.faces();
}

cv::Mat upright_face(const media::Picture& picture, const Face& face, int side, float filled) {
  const cv::Rect2f box = in_pixels(face.box, picture.size());
  return close_view(picture, {center_of(box), box.size(), face.roll_degrees}, side, filled).rgb;
}

}  // namespace kinlens::perceive
