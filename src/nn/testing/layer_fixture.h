#pragma once

#include <ATen/ops/empty.h>
#include <gtest/gtest.h>

#include <random>
#include <utility>
#include <vector>

#include "core/error.h"
#include "nn/precision.h"
#include "nn/tensor.h"

namespace kinlens::nn {

/// For comparing a layer with torch on random values.
class LayerFixture : public testing::Test {
 protected:
  Tensor random(int64_t rows, int64_t columns) {
    Matrix matrix(rows, columns);
    for (float& value : matrix.values()) value = std::normal_distribution<float>()(generator_);
    return tensor_of(matrix, at::empty({0}));
  }

  static double error_of(const Tensor& actual, const Tensor& expected) {
    return actual.sub(expected).norm().div(expected.norm()).item<double>();
  }

  /// With the share of the result that each may get wrong.
  static std::vector<std::pair<Precision, double>> precisions() {
    std::vector<std::pair<Precision, double>> all{
        {Precision::kFp32, 1e-6}, {precision_for("int8"), 0.03}, {Precision::kInt7, 0.03}};
    try {
      all.emplace_back(precision_for("bf16"), 0.005);
    } catch (const UsageError&) {
      return all;  // This CPU has no bf16.
    }
    return all;
  }

 private:
  Inference inference_;
  std::mt19937 generator_{1};
};

}  // namespace kinlens::nn
