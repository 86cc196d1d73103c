#include "nn/picture_layers.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/max_pool2d.h>

namespace kinlens::nn {

PictureConvolution::PictureConvolution(const Tensor& weight, const Tensor& bias, int64_t stride,
                                       Precision precision)
    : side_(weight.size(2)),
      stride_(stride),
      linear_(weight.permute({0, 2, 3, 1}), bias, precision) {}

FeatureMap PictureConvolution::operator()(const FeatureMap& input, Activation activation,
                                          const FeatureMap* shortcut) const {
  const int64_t margin = side_ / 2;
  Tensor grid = input.rows.view({input.height, input.width, -1});
  if (margin > 0) grid = at::constant_pad_nd(grid, {0, 0, margin, margin, margin, margin});
  const Tensor windows =
      grid.unfold(0, side_, stride_).unfold(1, side_, stride_).permute({0, 1, 3, 4, 2});
  const Tensor rows = linear_(windows.reshape({windows.size(0) * windows.size(1), -1}));
  if (shortcut != nullptr) rows.add_(shortcut->rows);
  if (activation == Activation::kRelu) rows.relu_();
  return {windows.size(0), windows.size(1), rows};
}

FeatureMap max_pooled(const FeatureMap& input) {
  const Tensor pooled = at::max_pool2d(
      input.rows.view({1, input.height, input.width, -1}).permute({0, 3, 1, 2}), 3, 2, 1);
  return {pooled.size(2), pooled.size(3), pooled.permute({0, 2, 3, 1}).flatten(0, 2).contiguous()};
}

}  // namespace kinlens::nn
