#include "interpret/rhythm_paths.h"

#include <algorithm>
#include <optional>

namespace kinlens::interpret {
namespace {

/// Note [Rhythms are paths]
/// A step gains if it is much more like the step one period back than like those in between, and
/// else loses; a perfect cycle gains about 0.5. A rhythm is the path through time and rate with the
/// greatest sum, as in a local alignment of two sequences. So no window blurs its ends or limits
/// its length. Sums are per cycle, so the true rate gains twice as much as half of it.
constexpr float kMostError = 0.6F;
constexpr float kRestCost = 0.05F;
constexpr float kDriftCost = 0.015F;
constexpr float kLeastSum = 0.1F;
/// A path ends once it has lost this much, or gained nothing for this long.
constexpr float kMostLoss = 1;
constexpr double kMostIdleSeconds = 2.5;
/// The squared speed of noise, over all cells.
constexpr float kNoise = 1e-4F;

using Gains = std::array<float, kRates>;

Gains gains_at(const BodySteps& steps, size_t step) {
  constexpr float kMostLossInCycle = 1.2F;
  Gains gains;
  const auto recurrences = steps.recurrences(step);
  for (size_t rate = 0; rate < kRates; ++rate) {
    const auto [error, chance, energy] = recurrences[rate];
    // Rest that is like rest says nothing, whatever came between.
    const float gain = (kMostError * std::min(chance, 2 * energy) - error) / (chance + kNoise);
    const auto cycles = static_cast<float>(steps.seconds(step) * hz_of_rate(rate));
    gains[rate] = cycles * (std::max(gain, -kMostLossInCycle) - kRestCost);
  }
  return gains;
}

/// Looks for one path at a time.
class Search {
 public:
  explicit Search(const BodySteps& steps) : steps_(steps) {}

  /// The first that begins at `first` or later; empty if there is none.
  std::vector<Beat> next(size_t first) {
    Gains sums{};
    float best = kLeastSum;
    std::optional<Beat> end;
    forget_before(first);
    for (size_t step = first; step < steps_.size(); ++step) {
      if (step == first_ + columns_.size()) columns_.push_back({gains_at(steps_, step), {}});
      sums = extend(sums, columns_[step - first_]);
      const auto top = std::ranges::max_element(sums);
      if (*top > best) {
        best = *top;
        end = {step, static_cast<uint8_t>(top - sums.begin())};
      } else if (!end) {
        if (*top == 0) forget_before(step + 1);
      } else if (*top <= std::max(0.F, best - kMostLoss) ||
                 steps_.time(step) - steps_.time(end->step) > kMostIdleSeconds) {
        break;
      }
    }
    return end ? path_to(*end) : std::vector<Beat>();
  }

 private:
  static constexpr uint8_t kBegins = 255;

  struct Column {
    Gains gains;
    std::array<uint8_t, kRates> from;  ///< The rate at the step before, or `kBegins`.
  };

  void forget_before(size_t step) {
    columns_.erase(columns_.begin(), columns_.begin() + static_cast<ptrdiff_t>(step - first_));
    first_ = step;
  }

  static Gains extend(const Gains& sums, Column& column) {
    Gains result;
    for (size_t rate = 0; rate < kRates; ++rate) {
      const size_t lower = rate == 0 ? rate : rate - 1;
      const size_t higher = std::min(rate + 1, kRates - 1);
      const size_t other = sums[lower] > sums[higher] ? lower : higher;
      const bool drifts = sums[other] - kDriftCost > sums[rate];
      const float sum = drifts ? sums[other] - kDriftCost : sums[rate];
      column.from[rate] = sum > 0 ? (drifts ? other : rate) : kBegins;
      result[rate] = std::max(0.F, sum + column.gains[rate]);
    }
    return result;
  }

  std::vector<Beat> path_to(Beat beat) const {
    std::vector<Beat> path;
    for (; beat.rate != kBegins; --beat.step) {
      const Column& column = columns_[beat.step - first_];
      path.push_back({beat.step, beat.rate, column.gains[beat.rate]});
      beat.rate = column.from[beat.rate];
    }
    std::ranges::reverse(path);
    return path;
  }

  const BodySteps& steps_;
  size_t first_ = 0;
  std::vector<Column> columns_;
};

}  // namespace

double cycles_in(std::span<const Beat> beats, const BodySteps& steps) {
  double cycles = 0;
  for (const Beat& beat : beats) cycles += steps.seconds(beat.step) * hz_of_rate(beat.rate);
  return cycles;
}

std::vector<std::vector<Beat>> rhythm_paths(const BodySteps& steps) {
  std::vector<std::vector<Beat>> paths;
  Search search(steps);
  for (auto path = search.next(0); !path.empty();
       path = search.next(paths.back().back().step + 1)) {
    paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace kinlens::interpret
