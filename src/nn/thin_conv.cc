#include "nn/thin_conv.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <stdexcept>
#include <utility>

// Highway compiles this file once for each instruction set; see nn/kernels.cc.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/thin_conv.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef KINLENS_THIN_CONV_TYPES
#define KINLENS_THIN_CONV_TYPES
namespace kinlens::nn {

/// The work for one row of outputs.
struct ConvRow {
  std::span<const float* const> inputs;  ///< One or three rows, with zeros for padding.
  const float* weights;
  const float* bias;
  int outputs;
  int width;
  float floor;  ///< Zero for a ReLU.
  float* result;
};

}  // namespace kinlens::nn
#endif

HWY_BEFORE_NAMESPACE();
namespace kinlens::nn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats kF;
constexpr int kWidth = hn::MaxLanes(kF);

/// Sums that stay in registers, for some places from `x` on and some vectors from `output` on.
template <int kPlaces, int kVectors>
HWY_INLINE void mix_tile(const ConvRow& row, int taps, int step, int x, int output) {
  Vector sums[kPlaces][kVectors];
  for (auto& place : sums) {
    for (int v = 0; v < kVectors; ++v) place[v] = hn::LoadU(kF, row.bias + output + v * kWidth);
  }
  const float* weights = row.weights + output;
  for (const float* input : row.inputs) {
    for (int tap = 0; tap < taps; ++tap, weights += row.outputs) {
      for (int p = 0; p < kPlaces; ++p) {
        const Vector value = hn::Set(kF, input[(x + p) * step + tap]);
        for (int v = 0; v < kVectors; ++v) {
          sums[p][v] = hn::MulAdd(value, hn::LoadU(kF, weights + v * kWidth), sums[p][v]);
        }
      }
    }
  }
  for (int p = 0; p < kPlaces; ++p) {
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(hn::Max(sums[p][v], hn::Set(kF, row.floor)), kF,
                 row.result + (x + p) * row.outputs + output + v * kWidth);
    }
  }
}

template <int kPlaces, int kVectors>
HWY_INLINE void mix_tiles(const ConvRow& row, int taps, int step) {
  for (int output = 0; output < row.outputs; output += kVectors * kWidth) {
    int x = 0;
    for (; x + kPlaces <= row.width; x += kPlaces) {
      mix_tile<kPlaces, kVectors>(row, taps, step, x, output);
    }
    for (; x < row.width; ++x) mix_tile<1, kVectors>(row, taps, step, x, output);
  }
}

/// Each place weighs `taps` adjacent values of each input row, `step` further on than the last.
void mix_row(const ConvRow& row, int taps, int step) {
  if (row.outputs % (2 * kWidth) == 0) {
    mix_tiles<4, 2>(row, taps, step);
  } else {
    mix_tiles<8, 1>(row, taps, step);
  }
}

/// Each channel weighs its own 3x3 values.
void filter_row(const ConvRow& job) {
  const ConvRow row = job;  // A copy, which the stores cannot alias.
  const std::array inputs{row.inputs[0], row.inputs[1], row.inputs[2]};
  for (int channel = 0; channel < row.outputs; channel += kWidth) {
    Vector weights[9];
    for (int i = 0; i < 9; ++i) weights[i] = hn::LoadU(kF, row.weights + i * row.outputs + channel);
    const Vector bias = hn::LoadU(kF, row.bias + channel);
    for (int at = channel; at < row.width * row.outputs; at += row.outputs) {
      Vector sum = bias;
      for (int i = 0; i < 9; ++i) {
        sum = hn::MulAdd(hn::LoadU(kF, inputs[i / 3] + at + i % 3 * row.outputs), weights[i], sum);
      }
      hn::StoreU(hn::Max(sum, hn::Set(kF, row.floor)), kF, row.result + at);
    }
  }
}

void pool_rows(const FeatureMap& input, int upper, float* result) {
  const int channels = input.channels;
  for (int x = 0; x < input.width; x += 2, result += channels) {
    const auto larger = [&](const float* left) HWY_ATTR {
      return hn::Max(hn::LoadU(kF, left), hn::LoadU(kF, left + channels));
    };
    const float* above = input.at(upper, x);
    const float* below = input.at(upper + 1, x);
    for (int c = 0; c < channels; c += kWidth) {
      hn::StoreU(hn::Max(larger(above + c), larger(below + c)), kF, result + c);
    }
  }
}

void widen(const uint8_t* bytes, int count, float* result) { std::copy_n(bytes, count, result); }

}  // namespace kinlens::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinlens::nn {
namespace {

HWY_EXPORT(mix_row);
HWY_EXPORT(filter_row);
HWY_EXPORT(pool_rows);
HWY_EXPORT(widen);

constexpr float kNoFloor = std::numeric_limits<float>::lowest();
constexpr int kColors = 3;

/// From [outputs, inputs, places] to [places, inputs, outputs].
std::vector<float> outputs_last(std::span<const float> weights, size_t outputs, size_t places) {
  if (outputs == 0 || outputs % 16 != 0 || weights.size() % (outputs * places) != 0) {
    throw std::invalid_argument("a thin convolution has a multiple of 16 outputs");
  }
  const size_t inputs = weights.size() / outputs / places;
  std::vector<float> turned(weights.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    turned[(i % places * inputs + i / places % inputs) * outputs + i / places / inputs] =
        weights[i];
  }
  return turned;
}

/// The last three rows, each with a place of zeros at both ends. Row -1 is zeros at first.
class RowRing {
 public:
  RowRing(int width, int channels) : rows_(3, width + 2, channels) {
    std::fill(rows_.at(0), rows_.at(3), 0);
  }

  float* inside(int y) const { return rows_.at((y + 3) % 3, 1); }
  void clear(int y) const { std::fill_n(inside(y), (rows_.width - 2) * rows_.channels, 0); }
  std::array<const float*, 3> around(int y) const {
    return {rows_.at((y + 2) % 3), rows_.at(y % 3), rows_.at((y + 1) % 3)};
  }

 private:
  FeatureMap rows_;
};

}  // namespace

FeatureMap::FeatureMap(int height, int width, int channels)
    : height(height),
      width(width),
      channels(channels),
      values(
          std::make_unique_for_overwrite<float[]>(static_cast<size_t>(height) * width * channels)) {
}

StemConv::StemConv(std::span<const float> weights, std::span<const float> bias)
    : weights_(outputs_last(weights, bias.size(), 9)), bias_(bias.begin(), bias.end()) {}

FeatureMap StemConv::operator()(const uint8_t* pixels, int height, int width) const {
  FeatureMap result(height / 2, width / 2, static_cast<int>(bias_.size()));
  const RowRing ring(width, kColors);
  for (int y = 0; y < result.height; ++y) {
    for (const int source : {2 * y, 2 * y + 1}) {
      HWY_DYNAMIC_DISPATCH(widen)
      (pixels + static_cast<size_t>(source) * width * kColors, width * kColors,
       ring.inside(source));
    }
    const auto inputs = ring.around(2 * y);
    const ConvRow row{inputs, weights_.data(), bias_.data(), result.channels, result.width,
                      0,      result.at(y)};
    HWY_DYNAMIC_DISPATCH(mix_row)(row, 3 * kColors, 2 * kColors);
  }
  return result;
}

SeparableConv::SeparableConv(SeparableWeights weights) : weights_(std::move(weights)) {
  weights_.mixing = outputs_last(weights_.mixing, weights_.mixing_bias.size(), 1);
  weights_.spatial = outputs_last(weights_.spatial, weights_.spatial_bias.size(), 9);
}

FeatureMap SeparableConv::operator()(const FeatureMap& input, Then then) const {
  const int outputs = static_cast<int>(weights_.mixing_bias.size());
  if (std::ssize(weights_.mixing) != outputs * input.channels) {
    throw std::invalid_argument("a thin convolution was given the wrong number of channels");
  }
  const RowRing ring(input.width, outputs);
  const auto mix = [&](int y) {
    if (y == input.height) return ring.clear(y);
    const std::array<const float*, 1> inputs{input.at(y)};
    const ConvRow row{
        inputs,   weights_.mixing.data(), weights_.mixing_bias.data(), outputs, input.width,
        kNoFloor, ring.inside(y)};
    HWY_DYNAMIC_DISPATCH(mix_row)(row, input.channels, input.channels);
  };

  const bool pools = then == Then::kReluAndPool;
  const int shrink = pools ? 2 : 1;
  FeatureMap result(input.height / shrink, input.width / shrink, outputs);
  const FeatureMap unpooled(pools ? 2 : 0, input.width, outputs);
  mix(0);
  for (int y = 0; y < input.height; ++y) {
    mix(y + 1);
    const auto inputs = ring.around(y);
    const ConvRow row{inputs,
                      weights_.spatial.data(),
                      weights_.spatial_bias.data(),
                      outputs,
                      input.width,
                      then == Then::kNothing ? kNoFloor : 0,
                      pools ? unpooled.at(y % 2) : result.at(y)};
    HWY_DYNAMIC_DISPATCH(filter_row)(row);
    if (pools && y % 2 == 1) HWY_DYNAMIC_DISPATCH(pool_rows)(unpooled, 0, result.at(y / 2));
  }
  return result;
}

FeatureMap pooled(const FeatureMap& input) {
  FeatureMap result(input.height / 2, input.width / 2, input.channels);
  for (int y = 0; y < result.height; ++y) {
    HWY_DYNAMIC_DISPATCH(pool_rows)(input, 2 * y, result.at(y));
  }
  return result;
}

void add_doubled(FeatureMap& fine, const FeatureMap& coarse) {
  for (int y = 0; y < fine.height; ++y) {
    for (int x = 0; x < fine.width; ++x) {
      float* place = fine.at(y, x);
      std::transform(place, place + fine.channels, coarse.at(y / 2, x / 2), place, std::plus());
    }
  }
}

}  // namespace kinlens::nn
#endif
