#pragma once

#include <opencv2/core/matx.hpp>
#include <vector>

#include "interpret/body_steps.h"

namespace kinlens::interpret {

/// Tells a body that goes somewhere from one that moves in place, also if the camera follows it.
class BodyTravel {
 public:
  /// The steps must outlive this.
  explicit BodyTravel(const BodySteps& steps);

  /// How fast it travels around that step, where 1 is the slowest walk. It compares the means of
  /// whole periods, in which rocking and jumping come to nothing.
  double pace(size_t step, double period) const;

 private:
  static constexpr int kMeasures = 9;
  using Measures = cv::Vec<double, kMeasures>;

  const BodySteps& steps_;
  /// The changes since the first step, summed over the time up to each step's end.
  std::vector<Measures> sums_;
};

}  // namespace kinlens::interpret
