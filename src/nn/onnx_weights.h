#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/files.h"

namespace kinlens::nn {

/// The float32 weights of a small ONNX file, by name. Its graph is not read.
class OnnxWeights {
 public:
  /// Throws ModelError.
  explicit OnnxWeights(const Path& file);

  /// In the stored order. Throws ModelError unless there are `count` values of that name.
  std::span<const float> values(const std::string& name, size_t count) const;

 private:
  Path file_;
  std::map<std::string, std::vector<float>> values_;
};

}  // namespace kinlens::nn
