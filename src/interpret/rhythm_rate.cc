#include "interpret/rhythm_rate.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace kinlens::interpret {
namespace {

using Runs = std::vector<std::span<const Beat>>;

/// Of the path's own rate.
constexpr std::array<double, 9> kMultiples{0.5, 1, 2, 3, 4, 5, 6, 7, 8};
constexpr size_t kHalf = 0;
constexpr size_t kOwn = 1;

std::array<Recurrence, kMultiples.size()> mean_recurrences(const BodySteps& steps,
                                                           const Runs& runs) {
  std::array<int64_t, kMultiples.size()> offsets{};
  std::ranges::transform(kMultiples, offsets.begin(), [](double multiple) {
    return std::lround(std::log(multiple) / std::log(kRateRatio));
  });
  size_t count = 0;
  for (const auto run : runs) count += run.size();
  std::array<Recurrence, kMultiples.size()> means{};
  for (const auto run : runs) {
    for (const Beat& beat : run) {
      const auto recurrences = steps.recurrences(beat.step);
      for (size_t which = 0; which < means.size(); ++which) {
        const int64_t rate = beat.rate + offsets[which];
        if (rate < 0 || std::cmp_greater_equal(rate, kRates)) continue;
        means[which].error += recurrences[rate].error / count;
        means[which].chance += recurrences[rate].chance / count;
      }
    }
  }
  return means;
}

struct Peak {
  double multiple = 0;
  double power = 0;
};

/// The strongest sine near a multiple of the path's rate, at the steps' true times, and of no
/// more than `most_multiple`.
Peak peak_near(double multiple, double most_multiple, const BodySteps& steps, const Runs& runs) {
  constexpr int kEachWay = 6;
  constexpr int kTried = 2 * kEachWay + 1;
  constexpr double kSpacing = 0.018;
  const auto tried = [&](int index) {
    return std::min(most_multiple, multiple * (1 + kSpacing * (index - kEachWay)));
  };
  std::array<double, kTried> powers{};
  for (const auto run : runs) {
    double hz = 0;
    for (const Beat& beat : run) hz += hz_of_rate(beat.rate) / run.size();
    cv::Mat_<float> waves(2 * kTried, static_cast<int>(run.size()));
    for (int column = 0; column < waves.cols; ++column) {
      const double time = steps.time(run[column].step) - steps.time(run[0].step);
      for (int index = 0; index < kTried; ++index) {
        const auto phase = static_cast<float>(2 * std::numbers::pi * hz * tried(index) * time);
        waves(2 * index, column) = std::cos(phase);
        waves(2 * index + 1, column) = std::sin(phase);
      }
    }
    const cv::Mat sums = waves * steps.centered_speeds(run[0].step, run.size());
    for (int index = 0; index < kTried; ++index) {
      powers[index] += cv::norm(sums.rowRange(2 * index, 2 * index + 2), cv::NORM_L2SQR);
    }
  }
  const auto top = std::ranges::max_element(powers);
  return {tried(static_cast<int>(top - powers.begin())), *top};
}

}  // namespace

Runs sampled_runs(std::span<const Beat> beats) {
  constexpr size_t kRun = 30;
  constexpr size_t kMostRuns = 6;
  const size_t count = std::min(kMostRuns, (beats.size() + kRun - 1) / kRun);
  Runs runs;
  for (size_t index = 0; index < count; ++index) {
    const size_t share = beats.size() / count;
    const size_t length = std::min(kRun, share);
    runs.push_back(beats.subspan(index * beats.size() / count + (share - length) / 2, length));
  }
  return runs;
}

/// Note [The fundamental]
/// A movement also repeats after two or three of its cycles, and part of it may repeat after half
/// of one, as the bounce of a jumping jack does. Its rate is the highest at which it repeats about
/// as well as at any. That fails with few pictures in a cycle, where the overtones are lost while
/// several cycles together may fit the pictures' times exactly. There the spectrum decides.
RhythmRate rate_of(const BodySteps& steps, std::span<const Beat> beats) {
  constexpr double kSlack = 0.2;
  constexpr double kMostErrorIfFast = 1;
  constexpr double kStepsForPath = 7;  // With fewer, its rate leans toward a whole number of them.
  RhythmRate result{.repeats = cycles_in(beats, steps)};
  for (const Beat& beat : beats) result.seconds += steps.seconds(beat.step);
  const double steps_in_cycle = beats.size() / result.repeats;
  const Runs runs = sampled_runs(beats);
  const auto means = mean_recurrences(steps, runs);
  const auto error_at = [&](size_t which) {
    const bool is_known = means[which].chance > means[kOwn].chance / 3;
    return is_known ? means[which].error / means[which].chance : 2.0;
  };
  const auto is_fast = [&](double multiple) { return steps_in_cycle < kStepsForLine * multiple; };
  const auto peak_at = [&](double multiple) {
    return peak_near(multiple, steps_in_cycle / kLeastStepsInCycle, steps, runs);
  };

  const bool is_halved = !is_fast(1) && error_at(kHalf) + kSlack < error_at(kOwn);
  double multiple = kMultiples[is_halved ? kHalf : kOwn];
  if (!is_halved && steps_in_cycle < kStepsForPath) multiple = peak_at(1).multiple;
  for (size_t which = kOwn + 1; which < kMultiples.size() && !is_halved; ++which) {
    if (!is_fast(kMultiples[which])) {
      if (error_at(which) < error_at(kOwn) + kSlack) multiple = kMultiples[which];
    } else if (which == kOwn + 1 || error_at(which) < kMostErrorIfFast) {
      // Twice the rate is always tried: near the limit, a cycle's likeness cannot be measured.
      const Peak peak = peak_at(kMultiples[which]);
      if (peak.power > peak_at(multiple).power) multiple = peak.multiple;
    }
  }
  result.repeats *= multiple;
  result.hz = result.repeats / result.seconds;
  result.error = means[is_halved ? kHalf : kOwn].error * beats.size();
  result.chance = means[is_halved ? kHalf : kOwn].chance * beats.size();
  return result;
}

}  // namespace kinlens::interpret
