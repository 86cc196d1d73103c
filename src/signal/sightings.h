#pragma once

#include <optional>
#include <vector>

#include "signal/body_flow.h"
#include "signal/look.h"

/// What is perceived of people, before anything is known of who is who. Places and lengths are in
/// picture heights.
namespace kinlens::signal {

/// The detector's score from which a box is a person. A lower one only continues a track.
inline constexpr float kSureScore = 0.9F;

/// A person whom the detector found in a picture.
struct Sighting {
  cv::Rect2f box;
  float score = 0;
  Look look;
  bool is_crowded = false;  ///< Whether it overlaps another, so that the look may be a mix.
  /// If it took a closer look to find them, the quarter turns clockwise of that picture.
  std::optional<int> turns;

  bool is_trusted() const { return score >= kSureScore || turns; }
};

/// Note [People are followed in legs]
/// The detector is costly, so it sees a picture now and then, and tracking carries each box to the
/// next such picture. A leg is one person's way between two of them. Legs are found a few seconds
/// at a time and know nothing of earlier ones, so they can be computed in parallel and resumed.
/// Chaining them into people is left to `interpret`, which sees the whole recording.
struct Leg {
  /// The sighting at which it starts, in the picture before its first moment. Empty for
  /// someone who comes into view.
  std::optional<Sighting> from;
  std::optional<Sighting> to;       ///< At its last moment. Empty for someone who was lost.
  std::vector<BodyMoment> moments;  ///< One or more, of successive pictures.
  float aspect = 1;                 ///< The picture's width.
  int face_looks = 0;
  int faces_found = 0;

  Time begin() const { return moments.front().span.end; }
  Time end() const { return moments.back().span.end; }
};

/// The camera's move up to a picture.
struct CameraStep {
  Time time{};
  std::optional<cv::Vec2f> shift;  ///< Of the picture's middle. Empty for a cut to another view.
};

struct Sightings {
  std::vector<Leg> legs;           ///< In order of their ends.
  std::vector<CameraStep> camera;  ///< In order, and only where it moved.
};

}  // namespace kinlens::signal
