#pragma once

#include "nn/linear.h"

namespace kinlens::nn {

/// What a layer makes of a picture: a row of channels for each place, in reading order.
struct FeatureMap {
  int64_t height = 0;
  int64_t width = 0;
  Tensor rows;  ///< [height * width, channels]
};

/// A convolution over a picture that is padded with zeros by half the kernel's side.
class PictureConvolution {
 public:
  /// `weight` is [outputs, inputs, side, side], with an odd side.
  PictureConvolution(const Tensor& weight, const Tensor& bias, int64_t stride, Precision precision);

  /// `shortcut`, if any, is added before the activation.
  FeatureMap operator()(const FeatureMap& input, Activation activation,
                        const FeatureMap* shortcut = nullptr) const;

 private:
  int64_t side_;
  int64_t stride_;
  Linear linear_;
};

/// The largest of each 3 by 3 places, at every second place.
FeatureMap max_pooled(const FeatureMap& input);

}  // namespace kinlens::nn
