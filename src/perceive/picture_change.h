#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>

namespace kinlens::perceive {

/// A picture reduced to where its light and dark areas are, whatever the strength of the light.
class Layout {
 public:
  /// From 8-bit gray.
  explicit Layout(const cv::Mat& gray);

  /// Whether the other shows another view altogether.
  bool is_cut_from(const Layout& other) const;

  /// Whether anything has moved, even a hand.
  bool differs_from(const Layout& other) const;

  /// The box of the largest thing outside the `known` boxes that neither of the others shows. Empty
  /// if there is none, or if so much differs that the camera must have moved. In picture heights.
  std::optional<cv::Rect2f> new_thing(const Layout& first, const Layout& second,
                                      std::span<const cv::Rect2f> known) const;

 private:
  cv::Mat unlike(const Layout& other) const;

  cv::Mat1f values_;
  float aspect_;
  double mean_ = 0;
  double deviation_ = 0;
};

}  // namespace kinlens::perceive
