#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "media/picture.h"
#include "models/yunet.h"

namespace kinlens::perceive {

/// For the keys of whatever is cached from `faces_of`. Raise it when its results change.
inline constexpr int kFacesVersion = 2;

struct Face {
  cv::Rect2f box;  ///< In shares of the picture's width and height. It may reach beyond them.
  float score = 0;
  float roll_degrees = 0;  ///< Clockwise from upright, within +-180, and right to about 20.
};

/// Whether a body has enough pixels for its face to be found. If not, the face is unknown rather
/// than turned away, so the picture should not count as a look.
bool could_show_face(cv::Size picture, cv::Rect2f body);

/// For each of the bodies, its own face or none, whichever way up it is. They are all the people in
/// the picture, in shares of its width and height. No face goes to two of them. Any thread may call
/// it.
std::vector<std::optional<Face>> faces_of(const models::Yunet& detector,
                                          const media::Picture& picture,
                                          std::span<const cv::Rect2f> bodies);

/// An RGB square of `side` pixels around a face that is turned upright, and that fills the given
/// share of its height.
cv::Mat upright_face(const media::Picture& picture, const Face& face, int side, float filled);

}  // namespace kinlens::perceive
