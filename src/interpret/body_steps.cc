#include "interpret/body_steps.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core/hal/hal.hpp>

namespace kinlens::interpret {
namespace {

const std::array<double, kRates> kHz = [] {
  std::array<double, kRates> rates{};
  for (size_t rate = 0; rate < kRates; ++rate) rates[rate] = 0.44 * std::pow(1.04, rate);
  return rates;
}();

/// In a cycle of fewer steps, a straight line between two of them is far from the movement.
constexpr double kStepsForLine = 4.4;
/// Two steps would be half the rate of pictures, where a rate and its alias meet.
constexpr double kLeastStepsInCycle = 2.1;

float squared_distance(const CellSpeeds& one, const CellSpeeds& other) {
  return cv::hal::normL2Sqr_(one.data(), other.data(), static_cast<int>(one.size()));
}

}  // namespace

double hz_of_rate(size_t rate) { return kHz[rate]; }

BodySteps::BodySteps(std::vector<const signal::BodyMoment*> moments)
    : moments_(std::move(moments)), times_(size()), speeds_(size()), near_(size()) {
  for (size_t step = 0; step < size(); ++step) {
    times_[step] = to_seconds(moment(step).span.begin) + seconds(step) / 2;
    const float scale = 1 / seconds(step);
    std::transform(moment(step).flow->parts.begin(),
                   moment(step).flow->parts.begin() + signal::BodyFlow::kCellValues,
                   speeds_[step].begin(), [&](float part) { return part * scale; });
    near_[step][0] = squared_distance(speeds_[step], {});
    for (size_t lag = 1; lag <= std::min(step, kFitted); ++lag) {
      near_[step][lag] = squared_distance(speeds_[step], speeds_[step - lag]);
    }
  }
}

size_t BodySteps::step_at(double time) const {
  const size_t after = std::ranges::lower_bound(times_, time) - times_.begin();
  if (after == 0) return 0;
  return after == size() || time - times_[after - 1] < times_[after] - time ? after - 1 : after;
}

float BodySteps::distance(size_t step, size_t other) const {
  const size_t lag = step - other;
  if (lag == 0) return 0;
  return lag <= kFitted ? near_[step][lag] : squared_distance(speeds_[step], speeds_[other]);
}

/// Note [Fast rhythms are fitted]
/// At 6 Hz a cycle has two or three steps, of unequal length if the video has 25 frames a second.
/// None of them lies one period back. So a sine of that rate is fitted to the last few steps at
/// their true times, and continued. The result is a weighted sum of those steps, whose difference
/// from this one follows from the differences that are already known.
Recurrence BodySteps::from_wave(size_t step, size_t rate) const {
  constexpr float kRidge = 0.02F;
  const auto turn = static_cast<float>(2 * std::numbers::pi * kHz[rate]);
  const auto phasor = [&](Time time) {
    const auto phase = turn * static_cast<float>(to_seconds(time - moment(step).span.end));
    return cv::Vec2f(std::cos(phase), std::sin(phase));
  };
  // A step is the mean speed between two pictures.
  std::array<cv::Vec2f, kFitted + 1> waves;
  cv::Vec2f begin(1, 0);
  for (size_t lag = 0; lag <= kFitted; ++lag) {
    const Interval span = moment(step - lag).span;
    const bool is_joined = lag == 0 || span.end == moment(step - lag + 1).span.begin;
    const cv::Vec2f end = is_joined ? begin : phasor(span.end);
    begin = phasor(span.begin);
    waves[lag] = (end - begin) / (turn * seconds(step - lag));
  }
  cv::Matx22f normal(kRidge, 0, 0, kRidge);
  for (size_t lag = 1; lag <= kFitted; ++lag) normal += waves[lag] * waves[lag].t();
  const cv::Vec2f continued = normal.solve(waves[0], cv::DECOMP_LU);

  const auto product = [&](size_t lag, size_t longer) {
    return (near_[step - lag][0] + near_[step - longer][0] - distance(step - lag, step - longer)) / 2;
  };
  std::array<float, kFitted + 1> weights{};
  float shared = 0;
  float expected = 0;
  float chance = 0;
  for (size_t lag = 1; lag <= kFitted; ++lag) {
    weights[lag] = continued.dot(waves[lag]);
    shared += weights[lag] * product(0, lag);
    expected += weights[lag] * weights[lag] * near_[step - lag][0];
    for (size_t shorter = 1; shorter < lag; ++shorter) {
      expected += 2 * weights[lag] * weights[shorter] * product(shorter, lag);
    }
    chance += near_[step][lag] / (kFitted + 1);
  }
  const float energy = near_[step][0] + expected;
  return {std::max(0.F, energy - 2 * shared), std::min(chance, energy), energy};
}

std::array<Recurrence, kRates> BodySteps::recurrences(size_t step) const {
  std::array<Recurrence, kRates> result{};
  if (step == 0) return result;
  const size_t recent = std::min(step, 2 * kFitted);
  const double spacing = (times_[step] - times_[step - recent]) / recent;

  // The steps `lag - 1` and `lag` back lie on both sides of one period back.
  size_t lag = 0;
  float nearer = 0;
  float farther = 0;
  float sum = 0;
  for (size_t rate = kRates; rate-- > 0;) {
    const double period = 1 / kHz[rate];
    if (period < kLeastStepsInCycle * spacing) continue;
    if (period < kStepsForLine * spacing) {
      if (step >= kFitted) result[rate] = from_wave(step, rate);
      continue;
    }
    while (times_[step] - times_[step - lag] < period) {
      if (++lag > step) return result;
      nearer = farther;
      farther = distance(step, step - lag);
      sum += farther;
    }
    const size_t later = step - lag + 1;
    const auto share = static_cast<float>((times_[later] - (times_[step] - period)) /
                                          (times_[later] - times_[later - 1]));
    const float bend = share * (1 - share) * near_[later][1];
    const float earlier_energy = near_[later][0] + share * (near_[later - 1][0] - near_[later][0]);
    result[rate] = {std::max(0.F, nearer + share * (farther - nearer) - bend), sum / lag,
                    near_[step][0] + earlier_energy - bend};
  }
  return result;
}

}  // namespace kinlens::interpret
