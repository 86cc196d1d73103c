#include "models/yunet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <string>

#include "nn/onnx_weights.h"
#include "nn/thin_conv.h"

namespace kinlens::models {
namespace {

using nn::FeatureMap;
using Then = nn::SeparableConv::Then;

constexpr const char* kFile = "face_detection_yunet_2023mar.onnx";
constexpr int kFinestStride = 8;
constexpr int kNeckChannels = 64;
constexpr float kSameFaceOverlap = 0.3F;  // As in OpenCV's FaceDetectorYN.

// The channels of a level's four heads, which run as one unit.
constexpr int kClassChannel = 0;
constexpr int kObjectChannel = 1;
constexpr int kBoxChannel = 2;
constexpr int kLandmarkChannel = 6;

/// Reads the units in the network's order, since the file names only the first convolution of most
/// and numbers the second.
class UnitReader {
 public:
  explicit UnitReader(const Path& file) : weights_(file) {}

  nn::StemConv stem() const {
    return {weights_.values(std::to_string(kStemNumber), size_t{kStemChannels} * 27),
            weights_.values(std::to_string(kStemNumber + 1), kStemChannels)};
  }

  nn::SeparableConv next(const std::string& name, size_t outputs) {
    number_ += 3;
    nn::SeparableWeights unit;
    append(unit, name, std::to_string(number_), std::to_string(number_ + 1), outputs);
    channels_ = outputs;
    return nn::SeparableConv(std::move(unit));
  }

  nn::SeparableConv heads(int level) const {
    nn::SeparableWeights unit;
    for (const auto& [head, outputs] :
         {std::pair("cls", 1), {"obj", 1}, {"bbox", 4}, {"kps", 10}}) {
      const std::string name = fmt::format("bbox_head.multi_level_{}.{}", head, level);
      append(unit, name, name + ".conv2.weight", name + ".conv2.bias", outputs);
    }
    return nn::SeparableConv(std::move(unit));
  }

 private:
  static constexpr int kStemNumber = 420;
  static constexpr int kStemChannels = 16;

  void append(nn::SeparableWeights& unit, const std::string& name, const std::string& spatial,
              const std::string& spatial_bias, size_t outputs) const {
    const auto add = [&](std::vector<float>& all, const std::string& part, size_t count) {
      std::ranges::copy(weights_.values(part, count), std::back_inserter(all));
    };
    add(unit.mixing, name + ".conv1.weight", outputs * channels_);
    add(unit.mixing_bias, name + ".conv1.bias", outputs);
    add(unit.spatial, spatial, outputs * 9);
    add(unit.spatial_bias, spatial_bias, outputs);
  }

  nn::OnnxWeights weights_;
  int number_ = kStemNumber;
  size_t channels_ = kStemChannels;
};

struct Stage {
  Stage(UnitReader& units, int number, size_t middle, size_t outputs)
      : first(units.next(fmt::format("backbone.model{}.conv1", number), middle)),
        second(units.next(fmt::format("backbone.model{}.conv2", number), outputs)) {}

  FeatureMap operator()(const FeatureMap& input, Then then = Then::kRelu) const {
    return second(first(input), then);
  }

  nn::SeparableConv first;
  nn::SeparableConv second;
};

/// One of the three scales at which faces are found.
struct Level {
  Level(UnitReader& units, int number)
      : neck(units.next(fmt::format("neck.lateral_convs.{}", number), kNeckChannels)),
        heads(units.heads(number)),
        stride(static_cast<float>(kFinestStride << number)) {}

  void add_faces(const FeatureMap& features, float least_score,
                 std::vector<FoundFace>& faces) const {
    const auto sigmoid = [](float logit) { return 1 / (1 + std::exp(-logit)); };
    const FeatureMap outputs = heads(features, Then::kNothing);
    for (int y = 0; y < outputs.height; ++y) {
      for (int x = 0; x < outputs.width; ++x) {
        const float* cell = outputs.at(y, x);
        const float score = std::sqrt(sigmoid(cell[kClassChannel]) * sigmoid(cell[kObjectChannel]));
        if (score < least_score) continue;
        const auto point = [&](int channel) {
          return cv::Point2f(x + cell[channel], y + cell[channel + 1]) * stride;
        };
        const auto landmark = [&](int number) { return point(kLandmarkChannel + 2 * number); };
        const cv::Point2f half =
            cv::Point2f(std::exp(cell[kBoxChannel + 2]), std::exp(cell[kBoxChannel + 3])) * stride /
            2;
        faces.push_back({.box = {point(kBoxChannel) - half, point(kBoxChannel) + half},
                         .score = score,
                         .eyes = {landmark(0), landmark(1)},
                         .nose = landmark(2),
                         .mouth_corners = {landmark(3), landmark(4)}});
      }
    }
  }

  nn::SeparableConv neck;
  nn::SeparableConv heads;
  float stride;
};

cv::Mat padded_bgr(const cv::Mat& rgb) {
  const auto padded = [](int side) { return static_cast<int>(cv::alignSize(side, Yunet::kCell)); };
  cv::Mat bgr = cv::Mat::zeros(padded(rgb.rows), padded(rgb.cols), CV_8UC3);
  cv::cvtColor(rgb, bgr(cv::Rect({}, rgb.size())), cv::COLOR_RGB2BGR);
  return bgr;
}

std::vector<FoundFace> best_of_each(std::vector<FoundFace> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), &FoundFace::score);
  std::vector<FoundFace> faces;
  for (const FoundFace& candidate : candidates) {
    const auto is_same = [&](const FoundFace& face) {
      return 1 - cv::jaccardDistance(face.box, candidate.box) > kSameFaceOverlap;
    };
    if (std::ranges::none_of(faces, is_same)) faces.push_back(candidate);
  }
  return faces;
}

}  // namespace

// See Note [Thin networks run row by row].
struct Yunet::Layers {
  explicit Layers(UnitReader units)
      : stem(units.stem()),
        entry(units.next("backbone.model0.conv2", 16)),
        stages{Stage(units, 1, 16, 32), Stage(units, 2, 32, 64), Stage(units, 3, 64, 64),
               Stage(units, 4, 64, 64), Stage(units, 5, 64, 64)},
        coarse(units, 2),
        middle(units, 1),
        fine(units, 0) {}

  nn::StemConv stem;
  nn::SeparableConv entry;
  std::array<Stage, 5> stages;
  Level coarse;
  Level middle;
  Level fine;
};

Yunet::Yunet(const Path& folder) : layers_(std::make_unique<Layers>(UnitReader(folder / kFile))) {}
Yunet::~Yunet() = default;

std::vector<FoundFace> Yunet::faces(const cv::Mat& rgb, float least_score) const {
  if (rgb.empty() || rgb.type() != CV_8UC3) {
    throw std::invalid_argument("faces are found in an 8-bit RGB picture");
  }
  const Layers& net = *layers_;
  const cv::Mat bgr = padded_bgr(rgb);
  FeatureMap fine = net.entry(net.stem(bgr.data, bgr.rows, bgr.cols), Then::kReluAndPool);
  fine = net.stages[0](fine);
  fine = net.stages[1](fine, Then::kReluAndPool);
  fine = net.stages[2](fine);
  FeatureMap middle = net.stages[3](nn::pooled(fine));
  const FeatureMap coarse = net.coarse.neck(net.stages[4](nn::pooled(middle)));
  nn::add_doubled(middle, coarse);
  middle = net.middle.neck(middle);
  nn::add_doubled(fine, middle);

  std::vector<FoundFace> candidates;
  net.fine.add_faces(net.fine.neck(fine), least_score, candidates);
  net.middle.add_faces(middle, least_score, candidates);
  net.coarse.add_faces(coarse, least_score, candidates);
  return best_of_each(std::move(candidates));
}

}  // namespace kinlens::models
