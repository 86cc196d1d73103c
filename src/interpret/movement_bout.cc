#include "interpret/movement_bout.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace kinlens::interpret {
namespace {

using signal::BodyFlow;

/// The first and the last of these steps that move. One step alone may be noise.
std::pair<size_t, size_t> without_rest(const BodySteps& steps, size_t first, size_t last) {
  constexpr double kRestShare = 0.04;
  double sum = 0;
  for (size_t step = first; step <= last; ++step) sum += steps.energy(step);
  const double rest = kRestShare * sum / (last + 1 - first);
  const auto rests = [&](size_t step) { return steps.energy(step) < rest; };
  while (first + 2 <= last && (rests(first) || (rests(first + 1) && rests(first + 2)))) ++first;
  while (first + 2 <= last && (rests(last) || (rests(last - 1) && rests(last - 2)))) --last;
  return {first, last};
}

/// Whether the body only mirrors the camera, as one does that is nearer than the background by
/// which the picture was steadied. It then moves less than the camera does. In a close-up before a
/// blank wall the camera is unknown, and only what moves much more than the body's base is its own.
bool mirrors_camera(const BodySteps& steps, size_t first, const cv::Mat& speeds) {
  constexpr float kOfCamera = 0.6F;
  constexpr float kOfBase = 1.5F;
  constexpr double kMostMirrored = 0.5;
  cv::Mat_<cv::Vec2f> shifts(speeds.rows, 1);
  for (int row = 0; row < speeds.rows; ++row) {
    const signal::BodyMoment& moment = steps.moment(first + row);
    const cv::Vec2f base(&moment.flow->parts[BodyFlow::kBase]);
    shifts(row) = (kOfCamera * moment.camera / signal::body_size(moment.box) + kOfBase * base) /
                  steps.seconds(first + row);
  }
  const cv::Mat camera = cv::Mat(shifts - cv::mean(shifts)).reshape(1);
  const double shake = camera.dot(camera);
  if (shake == 0) return false;
  cv::Mat gains;
  cv::solve(camera, speeds, gains, cv::DECOMP_SVD | cv::DECOMP_NORMAL);
  const cv::Mat mirrored = camera * gains;
  cv::Mat squares;
  cv::reduce(mirrored, squares, 0, cv::REDUCE_SUM2);
  return cv::sum(squares)[0] > kMostMirrored * speeds.dot(speeds) &&
         cv::norm(squares, cv::NORM_INF) < shake;
}

/// In how many independent ways the body moves: 1 if it only goes back and forth as a whole.
double dimensions_of(const BodySteps& steps, std::span<const Beat> beats) {
  const auto runs = sampled_runs(beats);
  double sum = 0;
  for (const auto run : runs) {
    const cv::Mat speeds = steps.centered_speeds(run[0].step, run.size());
    const cv::Mat products = speeds * speeds.t();
    const double squares = products.dot(products);
    sum += squares > 0 ? std::pow(cv::trace(products)[0], 2) / squares : 1;
  }
  return sum / runs.size();
}

}  // namespace

std::optional<MovementBout> MovementBout::of(const BodySteps& steps, std::span<const Beat> beats) {
  constexpr double kSlowest = 0.46;
  // Flow that keeps its direction is that of spinning, which is slow and goes on for some turns.
  // Else it is a walk, or any steady movement in a video that repeats some of its frames.
  constexpr double kLeastSwingShare = 0.45;
  constexpr double kFastestSpin = 2;
  constexpr double kLeastSpinRepeats = 3;

  MovementBout bout;
  bout.rate_ = rate_of(steps, beats);
  if (bout.rate_.chance <= 0 || bout.hz() < kSlowest) return std::nullopt;
  const double period = 1 / std::min(bout.hz(), hz_of_rate(beats.front().rate));
  const auto [first, last] = without_rest(
      steps, steps.step_at(steps.time(beats.front().step) - period), beats.back().step);
  const size_t count = last + 1 - first;
  bout.span_ = {steps.moment(first).span.begin, steps.moment(last).span.end};

  const cv::Mat speeds = steps.centered_speeds(first, count);
  if (mirrors_camera(steps, first, speeds)) return std::nullopt;
  Sums& sums = bout.sums_;
  const double step_seconds = bout.rate_.seconds / count;
  double energy = 0;
  for (size_t step = first; step < first + count; ++step) {
    energy += steps.energy(step);
    const cv::Rect2f& box = steps.moment(step).box;
    if (signal::is_cut_off(box) && box.width > 0.5F * box.height) {
      sums.close += step_seconds;
    } else if (box.width > 1.3F * box.height) {
      sums.lying += step_seconds;
    }
  }
  const bool may_spin = bout.hz() <= kFastestSpin && bout.rate_.repeats >= kLeastSpinRepeats;
  if (speeds.dot(speeds) < kLeastSwingShare * energy && !may_spin) return std::nullopt;

  cv::Mat_<float> squares;
  cv::reduce(speeds, squares, 0, cv::REDUCE_SUM2);
  for (int value = 0; value < squares.cols; ++value) {
    sums.variances.val[value / 2] += squares(value) * step_seconds;
  }
  sums.dimensions = dimensions_of(steps, beats) * bout.rate_.seconds;
  sums.pictures_a_second = beats.size();
  return bout;
}

/// Note [Evidence of a rhythm]
/// The likeness of each cycle to the one before is a correlation, and its evidence is Fisher's z
/// times the root of the number of independent observations: the repeats, times the ways in which
/// the body moves. Only likeness above what the search finds in any smooth movement counts. Small
/// movements, which talking, chewing and breathing make all the time, count less or not at all. So
/// two cycles must be large and nearly alike, while twenty may be small and ragged.
double MovementBout::score() const {
  constexpr double kChanceZ = 0.45;
  constexpr double kLuckyRepeats = 3;  // Over more, chance falls toward half of that.
  constexpr double kMostLikeness = 0.97;
  constexpr double kMostDimensions = 3;
  constexpr double kLeastVigor = 0.004;
  constexpr double kFullVigor = 0.04;
  constexpr double kShownInCloseUp = 0.5;  // Of the body's height.
  constexpr double kEvenEvidence = 1;

  const double likeness = std::clamp(1 - rate_.error / rate_.chance, 0.0, kMostLikeness);
  const double dimensions = std::min(sums_.dimensions / rate_.seconds, kMostDimensions);
  // How far the liveliest cell swings, in body sizes. A fast movement cannot be as wide as a slow.
  const double swing = std::sqrt(2 * cv::norm(sums_.variances, cv::NORM_INF) / rate_.seconds) /
                       (2 * std::numbers::pi * hz());
  const double shown = std::lerp(1.0, kShownInCloseUp, sums_.close / rate_.seconds);
  const double vigor = (shown * swing * std::sqrt(hz()) - kLeastVigor) / (kFullVigor - kLeastVigor);
  const double chance =
      kChanceZ * (1 + std::sqrt(std::min(1.0, kLuckyRepeats / rate_.repeats))) / 2;
  const double evidence = std::max(0.0, std::atanh(likeness) - chance) *
                          std::sqrt(rate_.repeats * dimensions * std::clamp(vigor, 0.0, 1.0));
  return evidence / (evidence + kEvenEvidence);
}

std::string MovementBout::region() const {
  constexpr double kLeastShare = 0.09;
  if (2 * sums_.close > rate_.seconds) return "upper body";
  if (2 * sums_.lying > rate_.seconds) return "body";
  // The lower half of the cells begins at the hips.
  constexpr int kAcross = BodyFlow::kCellsAcross;
  const double upper = cv::sum(sums_.variances.get_minor<kAcross / 2, kAcross>(0, 0))[0] /
                       cv::sum(sums_.variances)[0];
  if (upper > 1 - kLeastShare) return "upper body";
  return upper < kLeastShare ? "lower body" : "whole body";
}

std::optional<double> MovementBout::alias_hz() const {
  constexpr double kFastestMovement = 7.5;
  const double alias = sums_.pictures_a_second / rate_.seconds - hz();
  return alias < kFastestMovement ? std::optional(alias) : std::nullopt;
}

MovementBout MovementBout::joined(const MovementBout& next) const {
  MovementBout both;
  both.span_ = {std::min(span_.begin, next.span_.begin), next.span_.end};
  const double seconds = rate_.seconds + next.rate_.seconds;
  both.rate_ = {(hz() * rate_.seconds + next.hz() * next.rate_.seconds) / seconds, seconds,
                rate_.repeats + next.rate_.repeats, rate_.error + next.rate_.error,
                rate_.chance + next.rate_.chance};
  both.sums_ = {sums_.variances + next.sums_.variances, sums_.dimensions + next.sums_.dimensions,
                sums_.close + next.sums_.close, sums_.lying + next.sums_.lying,
                sums_.pictures_a_second + next.sums_.pictures_a_second};
  return both;
}

}  // namespace kinlens::interpret
