#include "nn/picture_layers.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "nn/packed_matrix.h"

namespace kinlens::nn {
namespace {

using kernels::RowScale;

/// So many sums leave room for a layer's weights in the second cache.
constexpr int64_t kSumsInBlock = 64 * 1024;

/// A map's codes inside a margin of zeros, from which a kernel's windows are copied.
class Windows {
 public:
  Windows(const PictureMap& map, int64_t side)
      : side_(side), channels_(map.rows.size(1)), width_(map.width + side - 1) {
    if (!map.scales.empty()) {
      TORCH_CHECK(side == 1, "a kernel of side ", side, " was given codes");
      codes_ = map.rows.const_data_ptr<uint8_t>();
      scales_ = map.scales;
      return;
    }
    const std::span values(map.rows.const_data_ptr<float>(), map.rows.numel());
    shared_scale_ = kernels::scale_with_zero(values);
    const auto zero = static_cast<uint8_t>(std::lround(-shared_scale_.lowest / shared_scale_.step));
    padded_ = at::empty({(map.height + side - 1) * width_, channels_}, at::kByte);
    auto* first = padded_.data_ptr<uint8_t>();
    codes_ = first;
    std::memset(first, zero, padded_.numel());
    const int64_t line = map.width * channels_;
    for (int64_t y = 0; y < map.height; ++y) {
      kernels::quantize_by(values.subspan(y * line, line), shared_scale_,
                           first + ((y + side / 2) * width_ + side / 2) * channels_);
    }
  }

  /// Copies the window around a place.
  RowScale copy(int64_t y, int64_t x, uint8_t* target) const {
    const uint8_t* corner = codes_ + (y * width_ + x) * channels_;
    const int64_t line = side_ * channels_;
    for (int64_t row = 0; row < side_; ++row) {
      std::memcpy(target + row * line, corner + row * width_ * channels_, line);
    }
    return scales_.empty() ? shared_scale_ : scales_[y * width_ + x];
  }

 private:
  int64_t side_;
  int64_t channels_;
  int64_t width_;
  Tensor padded_;  ///< Unless the map is in codes itself.
  const uint8_t* codes_ = nullptr;
  std::span<const RowScale> scales_;
  RowScale shared_scale_;
};

/// The largest of each three neighbors along one dimension, at every second of them.
Tensor max_pooled_along(const Tensor& grid, int64_t dimension) {
  const Tensor largest = grid.slice(dimension, 0, std::nullopt, 2).clone();
  const Tensor between = grid.slice(dimension, 1, std::nullopt, 2);
  const int64_t rest = largest.size(dimension) - 1;
  largest.narrow(dimension, 0, between.size(dimension)).clamp_min_(between);
  largest.narrow(dimension, 1, rest).clamp_min_(between.narrow(dimension, 0, rest));
  return largest;
}

}  // namespace

PictureConvolution::PictureConvolution(const Tensor& weight, const Tensor& bias, int64_t stride,
                                       Precision precision)
    : outputs_(weight.size(0)),
      inputs_(weight.size(1)),
      side_(weight.size(2)),
      stride_(stride),
      linear_(weight.permute({0, 2, 3, 1}), bias, precision) {}

PictureMap PictureConvolution::operator()(const PictureMap& input, const Ending& ending) const {
  PictureMap output{(input.height - 1) / stride_ + 1, (input.width - 1) / stride_ + 1};
  TORCH_CHECK(input.rows.is_contiguous() &&
                  input.rows.sizes().equals({input.height * input.width, inputs_}),
              "a convolution with ", inputs_, " inputs was given ", input.rows.sizes());
  TORCH_CHECK(ending.shortcut == nullptr ||
                  ending.shortcut->rows.sizes().equals({output.height * output.width, outputs_}),
              "a shortcut has the wrong shape");
  if (linear_.is_quantized()) {
    apply_quantized(input, ending, output);
  } else {
    apply_general(input, ending, output);
  }
  return output;
}

void PictureConvolution::apply_general(const PictureMap& input, const Ending& ending,
                                       PictureMap& output) const {
  const int64_t margin = side_ / 2;
  Tensor grid = input.rows.view({input.height, input.width, inputs_});
  if (margin > 0) grid = at::constant_pad_nd(grid, {0, 0, margin, margin, margin, margin});
  const Tensor windows =
      grid.unfold(0, side_, stride_).unfold(1, side_, stride_).permute({0, 1, 3, 4, 2});
  output.rows = linear_(windows.reshape({output.height * output.width, -1}));
  if (ending.shortcut != nullptr) output.rows.add_(ending.shortcut->rows);
  if (ending.relu) output.rows.relu_();
}

void PictureConvolution::apply_quantized(const PictureMap& input, const Ending& ending,
                                         PictureMap& output) const {
  const PictureMap* shortcut = ending.shortcut;
  TORCH_CHECK(shortcut == nullptr || !shortcut->scales.empty(), "a shortcut is not in codes");
  const int64_t places = output.height * output.width;
  const int64_t window = side_ * side_ * inputs_;
  const int64_t block = PackedMatrix::block_rows(places, kSumsInBlock / outputs_);
  output.rows = at::empty({places, outputs_}, ending.may_be_codes ? at::kByte : at::kFloat);
  if (ending.may_be_codes) output.scales.resize(places);

  const Windows windows(input, side_);
  const Tensor code_block = at::empty({block, window}, at::kByte);
  const Tensor sum_block = at::empty({block, outputs_}, at::kFloat);
  auto* codes = code_block.data_ptr<uint8_t>();
  auto* sums = sum_block.data_ptr<float>();
  const kernels::OutputScales output_scales = linear_.output_scales();
  std::array<RowScale, PackedMatrix::kMostRows> scales;
  for (int64_t first = 0; first < places; first += block) {
    const int64_t rows = std::min(block, places - first);
    for (int64_t row = 0, y = first / output.width, x = first % output.width; row < rows; ++row) {
      scales[row] = windows.copy(y * stride_, x * stride_, codes + row * window);
      if (++x < output.width) continue;
      x = 0;
      ++y;
    }
    linear_.packed().multiply(codes, block, sums);
    kernels::Places finished{.sums = sums,
                             .inputs = scales.data(),
                             .count = rows,
                             .channels = outputs_,
                             .relu = ending.relu};
    const int64_t offset = first * outputs_;
    if (shortcut != nullptr) {
      finished.shortcut = shortcut->rows.const_data_ptr<uint8_t>() + offset;
      finished.shortcut_scales = &shortcut->scales[first];
    }
    if (ending.may_be_codes) {
      finished.codes = output.rows.data_ptr<uint8_t>() + offset;
      finished.scales = &output.scales[first];
    } else {
      finished.values = output.rows.data_ptr<float>() + offset;
    }
    kernels::finish_places(finished, output_scales);
  }
}

PictureMap max_pooled(const PictureMap& input) {
  const Tensor grid = input.rows.view({input.height, input.width, -1});
  const Tensor pooled = max_pooled_along(max_pooled_along(grid, 0), 1);
  return {pooled.size(0), pooled.size(1), pooled.flatten(0, 1).contiguous()};
}

}  // namespace kinlens::nn
