#include "models/detr.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>

#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "models/resnet.h"
#include "nn/attention.h"
#include "nn/transformer.h"

namespace kinlens::models {
namespace {

using nn::Activation;
using nn::Tensor;

constexpr double kEpsilon = 1e-5;
constexpr int64_t kHeads = 8;
constexpr std::array kColorMean = {0.485F, 0.456F, 0.406F};
constexpr std::array kColorDeviation = {0.229F, 0.224F, 0.225F};

/// Sines and cosines of the places along one side, [places, width].
Tensor waves(int64_t places, int64_t width, const at::TensorOptions& options) {
  constexpr double kLongestPeriod = 10000;
  const Tensor angles = at::arange(1, places + 1, options).mul_(2 * std::numbers::pi / places);
  const Tensor rates = at::arange(0, width, 2, options).mul_(-std::log(kLongestPeriod) / width);
  const Tensor phases = angles.outer(rates.exp());
  return at::stack({phases.sin(), phases.cos()}, 2).flatten(1);
}

/// What tells attention where each of a map's rows lies.
Tensor positions_of(const nn::PictureMap& map) {
  const int64_t half = map.rows.size(1) / 2;
  const std::array shape{map.height, map.width, half};
  return at::cat({waves(map.height, half, map.rows.options()).unsqueeze(1).expand(shape),
                  waves(map.width, half, map.rows.options()).expand(shape)},
                 2)
      .flatten(0, 1);
}

/// Rows in two forms: attention matches them with their positions added, and mixes them without.
struct Placed {
  Placed(const Tensor& rows, const Tensor& positions) : plain(rows), placed(rows.add(positions)) {}

  Tensor plain;
  Tensor placed;
};

/// Attention, added to its input and then normalized.
class Attention {
 public:
  Attention(const nn::Weights& layer, const std::string& name)
      : query_(layer / name / "q_proj"),
        key_(layer / name / "k_proj"),
        value_(layer / name / "v_proj"),
        output_(layer / name / "out_proj"),
        norm_(layer / (name + "_layer_norm"), kEpsilon) {}

  Tensor operator()(const Placed& states, const Placed& source) const {
    nn::KeyValues memory(kHeads);
    memory.append(key_(source.placed), value_(source.plain));
    const Tensor mixed = at::empty(states.plain.sizes(), states.plain.options());
    memory.attend(query_(states.placed), Tensor(), mixed);
    return norm_(output_(mixed).add_(states.plain));
  }

  Tensor operator()(const Placed& states) const { return (*this)(states, states); }

 private:
  nn::Linear query_;
  nn::Linear key_;
  nn::Linear value_;
  nn::Linear output_;
  nn::LayerNorm norm_;
};

/// Unlike nn::FeedForward, it normalizes last.
class FeedForward {
 public:
  explicit FeedForward(const nn::Weights& layer)
      : expand_(layer / "fc1"),
        reduce_(layer / "fc2"),
        norm_(layer / "final_layer_norm", kEpsilon) {}

  Tensor operator()(const Tensor& states) const {
    return norm_(reduce_(expand_(states, Activation::kRelu)).add_(states));
  }

 private:
  nn::Linear expand_;
  nn::Linear reduce_;
  nn::LayerNorm norm_;
};

struct EncoderLayer {
  explicit EncoderLayer(const nn::Weights& layer)
      : attention(layer, "self_attn"), feed_forward(layer) {}

  Attention attention;
  FeedForward feed_forward;
};

struct DecoderLayer {
  explicit DecoderLayer(const nn::Weights& layer)
      : among_queries(layer, "self_attn"), to_picture(layer, "encoder_attn"), feed_forward(layer) {}

  Attention among_queries;
  Attention to_picture;
  FeedForward feed_forward;
};

template <typename Layer>
std::vector<Layer> layers_of(const nn::Weights& all) {
  std::vector<Layer> layers;
  layers.reserve(all.count());
  for (int64_t index = 0; index < all.count(); ++index) layers.emplace_back(all / index);
  return layers;
}

/// The heads are small, and their rounding would move the boxes directly.
nn::Linear exact(const nn::Weights& weights) {
  return {weights.get("weight"), weights.get("bias"), nn::Precision::kFp32};
}

}  // namespace

struct Detr::Layers {
  explicit Layers(const nn::Weights& weights)
      : backbone(weights / "model.backbone.conv_encoder.model"),
        projection(weights.get("model.input_projection.weight"),
                   weights.get("model.input_projection.bias"), 1, weights.precision()),
        encoder(layers_of<EncoderLayer>(weights / "model.encoder.layers")),
        decoder(layers_of<DecoderLayer>(weights / "model.decoder.layers")),
        queries(weights.get("model.query_position_embeddings.weight")),
        first_states(decoder.at(0).among_queries({at::zeros_like(queries), queries})),
        norm(weights / "model.decoder.layernorm", kEpsilon),
        classes(exact(weights / "class_labels_classifier")),
        box{exact(weights / "bbox_predictor.layers.0"), exact(weights / "bbox_predictor.layers.1"),
            exact(weights / "bbox_predictor.layers.2")} {}

  nn::PictureMap normalized(const cv::Mat& rgb) const {
    // OpenCV, because tensors are slow along a last dimension of three.
    cv::Matx34f mapping;
    for (int color = 0; color < 3; ++color) {
      mapping(color, color) = 1 / (255 * kColorDeviation[color]);
      mapping(color, 3) = -kColorMean[color] / kColorDeviation[color];
    }
    const Tensor pixels = at::empty({rgb.rows * rgb.cols, 3}, at::kFloat);
    cv::Mat colors(rgb.size(), CV_32FC3, pixels.data_ptr());
    rgb.convertTo(colors, CV_32F);
    cv::transform(colors, colors, mapping);
    return {rgb.rows, rgb.cols, pixels.to(queries.device())};
  }

  Placed encode(const cv::Mat& rgb) const {
    const nn::PictureMap map = projection(backbone(normalized(rgb)));
    const Tensor positions = positions_of(map);
    Placed states(map.rows, positions);
    for (const EncoderLayer& layer : encoder) {
      states = {layer.feed_forward(layer.attention(states)), positions};
    }
    return states;
  }

  Tensor decode(const Placed& picture) const {
    Tensor states = first_states;
    for (const DecoderLayer& layer : decoder) {
      if (&layer != decoder.data()) states = layer.among_queries({states, queries});
      states = layer.feed_forward(layer.to_picture({states, queries}, picture));
    }
    return norm(states);
  }

  Resnet backbone;
  nn::PictureConvolution projection;
  std::vector<EncoderLayer> encoder;
  std::vector<DecoderLayer> decoder;
  Tensor queries;
  Tensor first_states;  ///< After the decoder's first attention, which does not see the picture.
  nn::LayerNorm norm;
  nn::Linear classes;
  std::array<nn::Linear, 3> box;
};

Detr::Detr(const Path& folder, nn::Precision precision) {
  const nn::Inference inference;
  layers_ = std::make_unique<Layers>(nn::Weights(folder / "model.safetensors", precision));
}

Detr::~Detr() = default;

Detr::Guesses Detr::guesses(const cv::Mat& rgb) const {
  CV_Assert(rgb.type() == CV_8UC3 && !rgb.empty());
  const nn::Inference inference;
  const Tensor states = layers_->decode(layers_->encode(rgb));
  const auto& [first, second, last] = layers_->box;
  return {
      nn::matrix_of(layers_->classes(states)),
      nn::matrix_of(last(second(first(states, Activation::kRelu), Activation::kRelu)).sigmoid_()),
      rgb.size()};
}

std::vector<FoundPerson> Detr::people(const cv::Mat& rgb, float least_score) const {
  return people_among(guesses(rgb), least_score);
}

}  // namespace kinlens::models
