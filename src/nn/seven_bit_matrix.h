#pragma once

#include <cstdint>
#include <vector>

namespace kinlens::nn {

/// Weights within +-63, for CPUs without VNNI. There oneDNN's integer product is plain reference
/// code, which is many times slower than fp32. Any number of threads may multiply at once.
class SevenBitMatrix {
 public:
  static constexpr int64_t kRowMultiple = 4;

  /// `weights` is [outputs, inputs].
  SevenBitMatrix(const int8_t* weights, int64_t outputs, int64_t inputs);

  /// [rows, inputs] to exact sums, [rows, outputs], for a multiple of kRowMultiple rows.
  void multiply(const uint8_t* input, int64_t rows, int32_t* sums) const;

 private:
  int64_t outputs_;
  int64_t inputs_;
  std::vector<int8_t> panels_;  ///< [outputs / 32, inputs / 4, 32, 4], filled up with zeros.
};

}  // namespace kinlens::nn
