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

  /// How fast it travels around that step, where 1 is the slowest walk. It is measured over whole
  /// periods, in which rocking and jumping come to nothing.
  double pace(size_t step, double period) const;

 private:
  static constexpr int kMeasures = 8;
  using Sums = cv::Vec<double, kMeasures>;

  const BodySteps& steps_;
  std::vector<Sums> sums_;  ///< Up to each step.
};

}  // namespace kinlens::interpret
