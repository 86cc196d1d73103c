#pragma once

#include <array>
#include <span>
#include <vector>

#include "signal/body_flow.h"

namespace kinlens::interpret {

/// The cells of a `BodyFlow`, in body sizes per second.
using CellSpeeds = std::array<float, signal::BodyFlow::kCellValues>;

/// How closely a step repeats the one a period earlier, in squared body sizes per second.
struct Recurrence {
  float error = 0;   ///< The squared difference from it.
  float chance = 0;  ///< The same for all steps in between, on average. Zero if it is not known.
  float energy = 0;  ///< The sum of the squared speeds of both.
};

/// The rates that are tried lie 4% apart, from 0.44 to 6.6 Hz.
inline constexpr size_t kRates = 70;
inline constexpr double kRateRatio = 1.04;
double hz_of_rate(size_t rate);

/// In a cycle of fewer steps, a straight line between two of them is far from the movement.
inline constexpr double kStepsForLine = 4.4;
/// Two steps would be half the rate of pictures, where a rate and its alias meet.
inline constexpr double kLeastStepsInCycle = 2.05;

/// The steps of a body from picture to picture, at their true times.
class BodySteps {
 public:
  /// Each moment must have flow and a duration, and must outlive this.
  explicit BodySteps(std::vector<const signal::BodyMoment*> moments);

  size_t size() const { return moments_.size(); }
  const signal::BodyMoment& moment(size_t step) const { return *moments_[step]; }
  double time(size_t step) const { return times_[step]; }  ///< Of its middle, in seconds.
  float seconds(size_t step) const { return to_seconds(moments_[step]->span.duration()); }
  float energy(size_t step) const { return sharp_.near[step][0]; }  ///< Its squared speed.

  /// A row of `CellSpeeds` for each of these steps, less their mean.
  cv::Mat centered_speeds(size_t first, size_t count) const;

  /// The step whose time is nearest.
  size_t step_at(double time) const;

  /// At each rate. It is not known for one that the pictures are too far apart to show.
  std::array<Recurrence, kRates> recurrences(size_t step) const;

 private:
  /// A fast wave is fitted to this many steps.
  static constexpr size_t kFitted = 4;

  struct Series {
    explicit Series(std::vector<CellSpeeds> values);
    float distance(size_t step, size_t earlier) const;

    std::vector<CellSpeeds> speeds;
    /// A step's squared speed, then its squared differences from the steps just before.
    std::vector<std::array<float, kFitted + 1>> near;
  };

  Recurrence from_wave(size_t step, size_t rate) const;
  /// Fills `slower`, which holds the rates from the slowest on, down to `least_rate`.
  void from_lines(const Series& series, size_t step, size_t least_rate,
                  std::span<Recurrence> slower) const;

  std::vector<const signal::BodyMoment*> moments_;
  std::vector<double> times_;
  Series sharp_;
  Series smooth_;  ///< For slow rates, whose likeness the flow's errors would spoil.
};

}  // namespace kinlens::interpret
