#pragma once

#include <gtest/gtest.h>

#include <opencv2/core/mat.hpp>

#include "hub/hub.h"

namespace kinlens::test {

/// An RGB picture of a plain wall.
cv::Mat wall(cv::Size size);

/// Draws someone upright who fills `body`, and returns the box of their face. Both are in pixels.
/// Seen from behind, they show only hair.
cv::Rect2f draw_person(cv::Mat& rgb, cv::Rect2f body, float face_height, bool from_behind = false);

inline std::optional<Path> face_model_folder() { return hub::locate(hub::find_model(hub::kYunet)); }

}  // namespace kinlens::test

/// Starts a test that needs the optional face model.
#define KINLENS_NEEDS_FACE_MODEL() \
  if (!kinlens::test::face_model_folder()) GTEST_SKIP() << "needs " << kinlens::hub::kYunet
