#pragma once

#include <functional>
#include <opencv2/core/types.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "core/time.h"

/// Small pictures of each person, and their features, for training. Perception::crops makes them.
namespace kinlens::perceive {

/// Each second is shown by its picture at this time into it, as for the scene features.
inline constexpr Time kCropMoment = std::chrono::milliseconds(500);

struct BodyInView {
  int64_t second = 0;
  cv::Rect2f box;  ///< In shares of the picture's width and height.
  /// One who is not wanted gets no crops, and only keeps their face from going to another.
  bool is_wanted = true;
};

/// It points into memory that lasts for one call.
struct Crop {
  std::string_view jpeg;            ///< A square of 224 pixels.
  std::span<const float> features;  ///< SigLIP's, of the picture before it was compressed.
};

struct FaceCrop : Crop {
  cv::Rect2f box;
  float score = 0;
  float roll_degrees = 0;  ///< Clockwise. The crop is turned back by it.
};

struct CropOrder {
  /// Everyone in view, in order of time.
  std::vector<BodyInView> bodies;
  /// Gets the crops of each wanted body, in order and with its index, once all are computed. It is
  /// not called for a second that has no picture.
  std::function<void(size_t index, const Crop& body, const std::optional<FaceCrop>& face)> use;
};

}  // namespace kinlens::perceive
