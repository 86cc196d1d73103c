#pragma once

#include <vector>

#include "nn/kernels.h"
#include "nn/linear.h"

namespace kinlens::nn {

/// What a layer makes of a picture: a row of channels for each place, in reading order.
struct PictureMap {
  int64_t height = 0;
  int64_t width = 0;
  Tensor rows;                            ///< [height * width, channels], in fp32 or as codes.
  std::vector<kernels::RowScale> scales;  ///< One for each row of codes, or else empty.
};

/// What a convolution does with its sums, in this order.
struct Ending {
  const PictureMap* shortcut = nullptr;  ///< Is added. It must have been made with `may_be_codes`.
  bool relu = false;

  /// Lets an integer layer answer in codes. Only a kernel of one place reads those, or a shortcut.
  bool may_be_codes = false;
};

/// A convolution over a picture that is padded with zeros by half the kernel's side.
///
/// Note [Maps stay in codes]
/// A ResNet's wide maps take longer to write and read in fp32 than to compute in int8. So a block
/// of places is finished and rounded to 8 bits while it is in the cache, each place by its own
/// range, as in Note [Rows are quantized alone]. A larger kernel sums over places, which therefore
/// need one scale: its input, a narrow map, arrives in fp32 and is rounded by its whole range.
/// Either way, nothing is calibrated on data.
class PictureConvolution {
 public:
  /// `weight` is [outputs, inputs, side, side], with an odd side.
  PictureConvolution(const Tensor& weight, const Tensor& bias, int64_t stride, Precision precision);

  PictureMap operator()(const PictureMap& input, const Ending& ending = {}) const;

 private:
  void apply_general(const PictureMap& input, const Ending& ending, PictureMap& output) const;
  void apply_quantized(const PictureMap& input, const Ending& ending, PictureMap& output) const;

  int64_t outputs_;
  int64_t inputs_;
  int64_t side_;
  int64_t stride_;
  Linear linear_;  ///< Over the channels of a window's places, in reading order.
};

/// The largest of each 3 by 3 places, at every second place. The map is in fp32.
PictureMap max_pooled(const PictureMap& input);

}  // namespace kinlens::nn
