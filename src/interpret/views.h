#pragma once

#include <span>
#include <utility>
#include <vector>

#include "signal/sightings.h"

namespace kinlens::interpret {

/// Where the camera pointed. A view lasts until a cut, or until the camera has turned far.
class Views {
 public:
  struct Aim {
    size_t view = 0;
    size_t shot = 0;     ///< Changes only at a cut.
    cv::Point2f offset;  ///< How far the room has moved in the picture, in picture heights.
  };

  Views(std::span<const signal::CameraStep> steps, Time duration);

  Aim at(Time time) const;

  /// Whether a view lasts long enough for someone to have a usual place in it.
  bool is_steady(size_t view) const { return is_steady_[view]; }

 private:
  std::vector<std::pair<Time, Aim>> aims_;
  std::vector<bool> is_steady_;
};

}  // namespace kinlens::interpret
