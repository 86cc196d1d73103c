#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "interpret/appearances.h"

namespace kinlens::interpret {

inline constexpr Time kStanceStep = std::chrono::milliseconds(250);

/// Where a person is during one step, and how tall they appear there. In picture heights.
struct Stance {
  int64_t step = 0;
  double seconds = 0;  ///< Of the step, in view.
  cv::Rect2f box;
  cv::Point2f feet;  ///< On the floor, also in a jump; or at the picture's edge if they are below.
  bool shows_feet = false;
  float height = 0;  ///< See Note [A body height].
  Views::Aim aim;
};

/// Note [A body height]
/// Lengths are given in body heights, so that the camera's distance does not matter. A box is
/// shorter than that for someone who sits or bends, so the height is what the person's box reaches
/// at its tallest on that part of the floor, within half a minute. Where the picture cuts the legs
/// off, it is judged from the width.
///
/// One for each step that the appearance touches.
std::vector<Stance> stances_of(const Appearance& appearance, const Views& views);

/// In body heights, between two stances of one person in one shot. The camera's move is taken out.
float way_between(const Stance& from, const Stance& to);

/// In the body heights of the first, between two people at one time.
float distance_between(const Stance& own, const Stance& other);

/// The logarithm of a person's size in the room, up to a constant that depends on the camera.
float stature_of(const Stance& stance);

}  // namespace kinlens::interpret
