#include "interpret/repetitive_movement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "core/rounding.h"
#include "interpret/body_steps.h"
#include "interpret/body_travel.h"
#include "interpret/people_track.h"
#include "interpret/rhythm_paths.h"

namespace kinlens::interpret {
namespace {

using signal::BodyFlow;
using signal::BodyMoment;

constexpr size_t kCells = BodyFlow::kCellValues / 2;

/// What is known of a stretch of rhythm. All but the first two add up when stretches are joined.
struct Bout {
  Interval span;
  double hz = 0;
  double seconds = 0;  ///< Of the steps that were compared with a cycle before.
  double repeats = 0;  ///< Their cycles.
  double steps = 0;
  double error = 0;
  double chance = 0;
  double energy = 0;
  double close_seconds = 0;        ///< Those in which the legs are out of view.
  double lying_seconds = 0;
  cv::Vec<double, kCells> swings;  ///< Each cell's variance of speed, times seconds.

  void join(const Bout& next) {
    hz = (hz * seconds + next.hz * next.seconds) / (seconds + next.seconds);
    span.end = next.span.end;
    seconds += next.seconds;
    repeats += next.repeats;
    steps += next.steps;
    error += next.error;
    chance += next.chance;
    energy += next.energy;
    close_seconds += next.close_seconds;
    lying_seconds += next.lying_seconds;
    swings += next.swings;
  }
};

/// Runs of measured moments with no hole that would hide much of a cycle.
std::vector<std::vector<const BodyMoment*>> unbroken_runs(std::span<const BodyMoment> moments) {
  constexpr Time kLongestStep = std::chrono::milliseconds(450);
  std::vector<std::vector<const BodyMoment*>> runs;
  for (const BodyMoment& moment : moments) {
    const Time duration = moment.span.duration();
    if (!moment.flow || moment.box.empty() || duration <= Time() || duration > kLongestStep) continue;
    if (runs.empty() || moment.span.end - runs.back().back()->span.end > kLongestStep) {
      runs.emplace_back();
    } else if (moment.span.begin < runs.back().back()->span.end) {
      continue;
    }
    runs.back().push_back(&moment);
  }
  return runs;
}

/// The parts of a path in which the body stays in place.
std::vector<std::span<const Beat>> in_place(std::span<const Beat> path, const BodyTravel& travel) {
  const auto is_walking = [&](const Beat& beat) {
    return travel.pace(beat.step, 1 / hz_of_rate(beat.rate)) > 1;
  };
  std::vector<std::span<const Beat>> parts;
  for (auto rest = path.begin(); rest != path.end();) {
    auto last = std::find_if(rest, path.end(), is_walking);
    auto first = std::exchange(rest, std::find_if_not(last, path.end(), is_walking));
    while (first != last && first->gain <= 0) ++first;
    while (first != last && (last - 1)->gain <= 0) --last;
    if (first != last) parts.emplace_back(first, last);
  }
  return parts;
}

/// Adds how well the beats repeat. Several cycles may fit the pictures' times better than one does,
/// so the rate is the highest multiple of the path's at which the movement still repeats.
void add_recurrence(Bout& bout, const BodySteps& steps, std::span<const Beat> beats) {
  constexpr size_t kMultiples = 7;
  constexpr double kMostError = 0.6;
  constexpr size_t kMostLooks = 150;
  const double rate_step = std::log(hz_of_rate(1) / hz_of_rate(0));
  std::array<cv::Vec3d, kMultiples + 1> sums;
  // A stride of one more than a multiple of 60 steps would meet every cycle at the same phase, so
  // long bouts are sampled in runs.
  const size_t stride = 1 + beats.size() / kMostLooks;
  constexpr size_t kRun = 30;
  double looked = 0;
  for (size_t index = 0; index < beats.size(); ++index) {
    const Beat& beat = beats[index];
    bout.seconds += steps.seconds(beat.step);
    bout.repeats += steps.seconds(beat.step) * hz_of_rate(beat.rate);
    if (index / kRun % stride != 0) continue;
    looked += 1;
    const auto recurrences = steps.recurrences(beat.step);
    for (size_t multiple = 1; multiple <= kMultiples; ++multiple) {
      const size_t rate = beat.rate + std::lround(std::log(multiple) / rate_step);
      if (rate > kRates) break;
      const Recurrence& found = recurrences[std::min(rate, kRates - 1)];
      sums[multiple] += cv::Vec3d(found.error, found.chance, found.energy);
    }
  }
  size_t multiple = kMultiples;
  const auto repeats_at = [&](const cv::Vec3d& sum) {
    return sum[1] > sums[1][1] / 3 && sum[0] < kMostError * sum[1];
  };
  while (multiple > 1 && !repeats_at(sums[multiple])) --multiple;
  bout.hz = multiple * bout.repeats / bout.seconds;
  bout.steps = beats.size();
  const cv::Vec3d totals = sums[1] * (bout.steps / looked);
  bout.error = totals[0];
  bout.chance = totals[1];
  bout.energy = totals[2];
}

/// Adds where the body moves. False if that only mirrors the camera, as a body does that is nearer
/// than the background by which the picture was steadied.
bool add_swings(Bout& bout, const BodySteps& steps, std::span<const Beat> beats) {
  constexpr double kMostParallax = 0.6;
  constexpr double kLeastOwnShare = 0.5;
  // The camera's two speeds, then the cells'.
  constexpr int kValues = 2 + BodyFlow::kCellValues;
  cv::Vec<double, kValues> sums;
  cv::Vec<double, kValues> squares;
  cv::Matx<double, kValues, 2> with_camera;
  for (const Beat& beat : beats) {
    const BodyMoment& moment = steps.moment(beat.step);
    const double seconds = steps.seconds(beat.step);
    const cv::Vec2d camera = moment.camera / (seconds * signal::body_size(moment.box));
    cv::Vec<double, kValues> values(camera[0], camera[1]);
    std::ranges::copy(steps.speeds(beat.step), values.val + 2);
    sums += values * seconds;
    squares += values.mul(values) * seconds;
    with_camera += values * (camera * seconds).t();
    const cv::Rect2f& box = moment.box;
    if (box.br().y > 0.96F && box.width > 0.5F * box.height) {
      bout.close_seconds += seconds;
    } else if (box.width > 1.3F * box.height) {
      bout.lying_seconds += seconds;
    }
  }
  squares -= sums.mul(sums) / bout.seconds;
  with_camera -= sums * cv::Vec2d(sums[0], sums[1]).t() * (1 / bout.seconds);
  const cv::Matx22d inverse =
      (with_camera.get_minor<2, 2>(0, 0) + cv::Matx22d::eye() * 1e-6).inv();
  double mirrored = 0;
  double largest_gain = 0;
  for (int value = 2; value < kValues; ++value) {
    const cv::Vec2d shared(with_camera(value, 0), with_camera(value, 1));
    const double explained = shared.dot(inverse * shared);
    mirrored += explained;
    largest_gain = std::max(largest_gain, std::sqrt(explained / (squares[0] + squares[1] + 1e-6)));
    bout.swings[value / 2 - 1] += squares[value];
  }
  return largest_gain > kMostParallax || mirrored < (1 - kLeastOwnShare) * cv::sum(bout.swings)[0];
}

std::optional<Bout> bout_of(const BodySteps& steps, std::span<const Beat> beats) {
  Bout bout;
  add_recurrence(bout, steps, beats);
  if (!add_swings(bout, steps, beats) || bout.chance <= 0) return std::nullopt;
  const Time first_cycle = from_seconds(1 / hz_of_rate(beats.front().rate));
  bout.span = {std::max(steps.moment(beats.front().step).span.begin - first_cycle,
                        steps.moment(0).span.begin),
               steps.moment(beats.back().step).span.end};
  return bout;
}

double likeness_of(const Bout& bout) { return 1 - bout.error / bout.chance; }

/// How far the cell that moves most swings each way, in body sizes.
double size_of(const Bout& bout) {
  const double variance = *std::max_element(bout.swings.val, bout.swings.val + kCells) / bout.seconds;
  return std::sqrt(2 * variance) / (2 * std::numbers::pi * bout.hz);
}

double score_of(const Bout& bout) {
  const double evidence = std::atanh(std::clamp(likeness_of(bout), 0.0, 0.95)) *
                          std::sqrt(bout.repeats) * std::min(1.0, size_of(bout) / 0.01);
  return evidence / (evidence + 1);
}

std::string region_of(const Bout& bout) {
  if (2 * bout.close_seconds > bout.seconds) return "upper body";
  if (2 * bout.lying_seconds > bout.seconds) return "body";
  const cv::Mat cells(BodyFlow::kCellsAcross, BodyFlow::kCellsAcross, CV_64F,
                      const_cast<double*>(bout.swings.val));
  const auto share = [&](int first_row, int end_row) {
    return cv::sum(cells.rowRange(first_row, end_row))[0] / cv::sum(cells)[0];
  };
  // The rows begin above the head, at the head, the chest, the hips, the knees and the feet.
  if (share(4, 6) < 0.05) return "upper body";
  return share(0, 3) < 0.1 ? "lower body" : "whole body";
}

Event event_of(const Bout& bout) {
  Event event{.span = bout.span, .label = "repetitive movement", .score = rounded(score_of(bout), 2)};
  event.attributes = {
      {bout::kHz, fmt::format("{:.2f}", bout.hz)},
      {bout::kCycles, fmt::format("{:.0f}", bout.hz * to_seconds(bout.span.duration()))},
      {bout::kRegion, region_of(bout)}};
  event.attributes["dbg"] = fmt::format("L={:.2f} n={:.1f} size={:.4f} ret={:.2f} low={:.2f}", likeness_of(bout), bout.repeats, size_of(bout), bout.chance / bout.energy, 0.0);
  return event;
}

}  // namespace

std::vector<Event> repetitive_movement(std::span<const BodyMoment> moments,
                                       const RhythmOptions& options) {
  std::vector<Event> events;
  for (auto& run : unbroken_runs(moments)) {
    const BodySteps steps(std::move(run));
    const BodyTravel travel(steps);
    for (const std::vector<Beat>& path : rhythm_paths(steps)) {
      for (const std::span<const Beat> beats : in_place(path, travel)) {
        const std::optional<Bout> bout = bout_of(steps, beats);
        if (bout && score_of(*bout) >= options.least_score &&
            to_seconds(bout->span.duration()) >= options.least_seconds) {
          events.push_back(event_of(*bout));
        }
      }
    }
  }
  return events;
}

}  // namespace kinlens::interpret
