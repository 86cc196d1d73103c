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
double hz_of_rate(size_t rate);

/// The steps of a body from picture to picture, at their true times.
class BodySteps {
 public:
  /// Each moment must have flow and a duration, and must outlive this.
  explicit BodySteps(std::vector<const signal::BodyMoment*> moments);

  size_t size() const { return moments_.size(); }
  const signal::BodyMoment& moment(size_t step) const { return *moments_[step]; }
  double time(size_t step) const { return times_[step]; }  ///< Of its middle, in seconds.
  float seconds(size_t step) const { return to_seconds(moments_[step]->span.duration()); }
  const CellSpeeds& speeds(size_t step) const { return speeds_[step]; }

  /// The step whose time is nearest.
  size_t step_at(double time) const;

  /// At each rate. It is not known for one that the pictures are too far apart to show.
  std::array<Recurrence, kRates> recurrences(size_t step) const;

 private:
  /// A fast wave is fitted to this many steps.
  static constexpr size_t kFitted = 4;

  float distance(size_t step, size_t other) const;
  Recurrence from_wave(size_t step, size_t rate) const;

  std::vector<const signal::BodyMoment*> moments_;
  std::vector<double> times_;
  std::vector<CellSpeeds> speeds_;
  /// A step's squared speed, then its squared differences from the steps just before.
  std::vector<std::array<float, kFitted + 1>> near_;
};

}  // namespace kinlens::interpret
