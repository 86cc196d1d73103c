#pragma once

#include <optional>
#include <vector>

#include "nn/picture_layers.h"

namespace kinlens::models {

/// A ResNet of bottleneck blocks (He et al. 2016) without its classifier, under torchvision's
/// names.
class Resnet {
 public:
  explicit Resnet(const nn::Weights& weights);

  /// From normalized colors to features at every 32nd pixel, which may be in codes.
  nn::PictureMap operator()(const nn::PictureMap& picture) const;

 private:
  struct Block {
    nn::PictureConvolution reduce;
    nn::PictureConvolution spatial;
    nn::PictureConvolution expand;
    std::optional<nn::PictureConvolution> shortcut;  ///< Where the shape changes.
  };

  nn::PictureConvolution stem_;
  std::vector<Block> blocks_;
};

}  // namespace kinlens::models
