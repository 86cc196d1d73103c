#pragma once

#include <optional>
#include <span>
#include <string>

#include "interpret/rhythm_rate.h"

namespace kinlens::interpret {

/// A stretch of rhythm in one body's movement.
class MovementBout {
 public:
  /// Empty if the rhythm is not the body's own. There must be a beat.
  static std::optional<MovementBout> of(const BodySteps& steps, std::span<const Beat> beats);

  Interval span() const { return span_; }
  double hz() const { return rate_.hz; }

  /// From 0 to 1: see Note [Evidence of a rhythm].
  double score() const;

  std::string region() const;

  /// Another rate that people can move at, and that would have looked the same in the pictures.
  std::optional<double> alias_hz() const;

  /// With a later one, as one bout.
  MovementBout joined(const MovementBout& next) const;

 private:
  /// Sums over the beats, each times its seconds.
  struct Sums {
    cv::Matx<double, signal::BodyFlow::kCellsAcross, signal::BodyFlow::kCellsAcross> variances;
    double dimensions = 0;
    double close = 0;  ///< 1 while the legs are out of view.
    double lying = 0;
    double pictures_a_second = 0;
  };

  Interval span_;
  RhythmRate rate_;
  Sums sums_;
};

}  // namespace kinlens::interpret
