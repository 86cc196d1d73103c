#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "core/files.h"
#include "core/matrix.h"
#include "nn/precision.h"

namespace kinlens::models {

struct FoundPerson {
  cv::Rect2f box;  ///< In shares of the picture's width and height, and within it.
  float score = 0;
};

/// Finds people with DETR (Carion et al. 2020). Any number of threads may use it at once.
class Detr {
 public:
  /// The network's answer, with a row for each of its 100 queries.
  struct Guesses {
    Matrix logits;  ///< Of COCO's classes, and last of "nothing".
    Matrix boxes;   ///< The center's x and y, the width and the height, in shares of the picture.
    cv::Size picture;
  };

  static constexpr size_t kPersonClass = 1;

  /// The size at which it wants the pictures of a video of that size.
  static cv::Size picture_size(cv::Size video);

  /// Throws ModelError.
  Detr(const Path& folder, nn::Precision precision);
  ~Detr();

  /// Those in an 8-bit RGB picture with at least that score, the likeliest first. The
  /// picture may have any size, and the time grows with its area.
  std::vector<FoundPerson> people(const cv::Mat& rgb, float least_score) const;

  /// The two halves of `people`.
  Guesses guesses(const cv::Mat& rgb) const;
  static std::vector<FoundPerson> people_among(const Guesses& guesses, float least_score);

 private:
  struct Layers;
  std::unique_ptr<const Layers> layers_;
};

}  // namespace kinlens::models
