#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

namespace kinlens::signal {

/// The colors of a person's head, trunk and legs. It tells people apart within one recording, and
/// is no print of a face or a body. Looks add up to their weighted mean.
struct Look {
  static constexpr size_t kParts = 3;
  static constexpr size_t kColors = 54;

  std::array<float, kParts * kColors> weights{};

  /// `box` is in the pixels of an 8-bit RGB picture. Colors that also surround it count less.
  static Look of(const cv::Mat& rgb, cv::Rect2f box);

  void add(const Look& other, float weight);

  /// From 0 for the same colors to 1 for none in common, over the parts that both show.
  float distance_to(const Look& other) const;
};

}  // namespace kinlens::signal
