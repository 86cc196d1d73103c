#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

/// Convolutions for networks of a few dozen channels, on pictures as small as a head.
///
/// Note [Thin networks run row by row]
/// A layer of such a network takes microseconds, which is about what a tensor library needs to
/// start one, and its output is as costly to store as to compute. So the steps of a unit are fused,
/// and pass each other three rows that stay in the nearest cache. Channels come in multiples of 16.
namespace kinlens::nn {

/// [height, width, channels], unfilled at first.
struct FeatureMap {
  FeatureMap(int height, int width, int channels);

  float* at(int y, int x = 0) const {
    return values.get() + (static_cast<size_t>(y) * width + x) * channels;
  }

  int height;
  int width;
  int channels;
  std::unique_ptr<float[]> values;
};

/// A 3x3 convolution with stride 2 and a ReLU, over 8-bit pixels of three channels.
class StemConv {
 public:
  /// `weights` are [outputs, 3, 3, 3] as in PyTorch.
  StemConv(std::span<const float> weights, std::span<const float> bias);

  /// The picture's sides are even, and its rows follow each other without a gap.
  FeatureMap operator()(const uint8_t* pixels, int height, int width) const;

 private:
  std::vector<float> weights_;  ///< [y, x, input, output]
  std::vector<float> bias_;
};

/// A 1x1 convolution, and then a 3x3 one of each channel alone, both in PyTorch's layout.
struct SeparableWeights {
  std::vector<float> mixing;  ///< [outputs, inputs]
  std::vector<float> mixing_bias;
  std::vector<float> spatial;  ///< [outputs, 3, 3]
  std::vector<float> spatial_bias;
};

class SeparableConv {
 public:
  /// What follows the convolutions. Pooling takes the largest of 2x2, and needs even sides.
  enum class Then : uint8_t { kNothing, kRelu, kReluAndPool };

  explicit SeparableConv(SeparableWeights weights);

  FeatureMap operator()(const FeatureMap& input, Then then = Then::kRelu) const;

 private:
  SeparableWeights weights_;  ///< Transposed, so that outputs come last.
};

/// The largest of each 2x2 places.
FeatureMap pooled(const FeatureMap& input);

/// Adds to each place of `fine` the one that covers it in `coarse`, which has half its sides.
void add_doubled(FeatureMap& fine, const FeatureMap& coarse);

}  // namespace kinlens::nn
