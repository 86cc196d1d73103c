#pragma once

#include <array>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/files.h"

namespace kinlens::models {

/// In pixels. It may reach beyond the picture.
struct FoundFace {
  cv::Rect2f box;
  float score = 0;
  /// Of each pair, the first is on the left. They stay about level even if the face leans.
  std::array<cv::Point2f, 2> eyes;
  cv::Point2f nose;
  std::array<cv::Point2f, 2> mouth_corners;
};

/// Finds faces with YuNet (Wu, Peng and Yu 2023): those within 30 degrees of upright, and from
/// about 10 to 300 pixels high. Any number of threads may use it at once.
class Yunet {
 public:
  /// Sides are padded to a multiple of this.
  static constexpr int kCell = 32;

  /// Throws ModelError.
  explicit Yunet(const Path& folder);
  ~Yunet();

  /// Those in an 8-bit RGB picture of any size with at least that score, the likeliest first. Time
  /// and memory grow with its pixels.
  std::vector<FoundFace> faces(const cv::Mat& rgb, float least_score) const;

 private:
  struct Layers;
  std::unique_ptr<const Layers> layers_;
};

}  // namespace kinlens::models
