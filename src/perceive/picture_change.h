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

  struct Change {
    bool is_all_over = false;         ///< As when the camera moves.
    std::optional<cv::Rect2f> thing;  ///< Or else around its largest part, if there is any.
  };

  /// What neither of the others shows, outside the `known` boxes. In picture heights.
  Change change_from(const Layout& first, const Layout& second,
                     std::span<const cv::Rect2f> known) const;

 private:
  cv::Mat unlike(const Layout& other) const;

  cv::Mat1f values_;
  float aspect_;
  double mean_ = 0;
  double deviation_ = 0;
};

}  // namespace kinlens::perceive
