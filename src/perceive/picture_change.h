#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

namespace kinlens::perceive {

/// A picture reduced to where its light and dark areas are, whatever the strength of the light.
class Layout {
 public:
  /// From 8-bit gray.
  explicit Layout(const cv::Mat& gray);

  /// Whether the other shows another view altogether.
  bool is_cut_from(const Layout& other) const;

  /// The share of the picture outside the boxes, which are in picture heights, that differs from
  /// both of the others.
  double share_unlike(const Layout& first, const Layout& second,
                      std::span<const cv::Rect2f> boxes = {}) const;

 private:
  cv::Mat1f values_;  ///< With a mean of 0 and a deviation of 1, unless it is blank.
  float aspect_;
  bool is_blank_;
};

}  // namespace kinlens::perceive
