#include "interpret/appearances.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "signal/assignment.h"
#include "signal/boxes.h"

namespace kinlens::interpret {
namespace {

using namespace std::chrono_literals;
using signal::BodyMoment;
using signal::Leg;
using signal::Sighting;

/// How long someone may be missed and still count as in view: in the room, and at its edge, where
/// they have more likely left.
constexpr Time kLongestHidden = 4s;
constexpr Time kLongestAtEdge = 1100ms;
constexpr Time kLongestAtCut = 600ms;

/// Costs are in the unit of Look::distance_to.
constexpr float kMostCost = 0.62F;
constexpr float kTrackedBonus = 0.15F;
constexpr float kCostOfLength = 0.25F;
constexpr float kCostOfSize = 0.3F;
constexpr float kOnTheSpot = 0.5F;
/// A look that may be a mix of two people counts this much, in matching and in remembering.
constexpr float kCrowdedWeight = 0.7F;
constexpr float kCrowdedMemory = 0.1F;

/// A chair or a coat is now and then taken for a person, but seldom with certainty for long.
constexpr double kLeastSureShare = 0.25;
/// What is sure this often, and moves this far, is a person however doubtful the rest is.
constexpr int kEnoughSure = 3;
constexpr float kMovedLengths = 0.5F;
/// The mean score that it takes for someone who does not stir at all.
constexpr double kSurelyStill = 0.94;
constexpr float kCertainScore = 0.98F;

Time time_of(const BodyMoment& moment) { return moment.span.end; }

/// An appearance that may still go on.
struct Chain {
  Appearance appearance;
  Sighting last;
  Time last_seen{};
  cv::Point2f velocity;  ///< A second, when it was last clear of others.
  int sightings = 0;
  int sure_sightings = 0;
  double score_sum = 0;
  bool was_clear = false;  ///< Of others, in any sighting.

  bool is_start_of(const Leg& leg) const {
    return leg.from && leg.from->box == last.box && last_seen <= time_of(leg.moments.front());
  }

  void extend(const Leg& leg, std::span<const BodyMoment> moments) {
    std::vector<BodyMoment>& own = appearance.moments;
    // A sighting is surer than a box that was carried past its time.
    while (leg.to && !own.empty() && time_of(own.back()) >= leg.end()) own.pop_back();
    for (const BodyMoment& moment : moments) {
      if (own.empty() || time_of(moment) > time_of(own.back())) own.push_back(moment);
    }
    appearance.aspect = leg.aspect;
    appearance.face_looks += leg.face_looks;
    appearance.faces_found += leg.faces_found;
  }

  void see(const Sighting& sighting, Time time) {
    if (sightings > 0 && !sighting.is_crowded && !last.is_crowded) {
      velocity = (signal::center_of(sighting.box) - signal::center_of(last.box)) /
                 to_seconds(time - last_seen);
    }
    appearance.look.add(sighting.look, sighting.is_crowded ? kCrowdedMemory : 1);
    last = sighting;
    last_seen = time;
    ++sightings;
    was_clear = was_clear || !sighting.is_crowded;
    score_sum += sighting.score;
    sure_sightings += sighting.score >= signal::kSureScore ? 1 : 0;
  }

  bool is_person() const {
    const auto& moments = appearance.moments;
    // A glimpse lasts for one sighting, and a second box on someone for a few. So does a short clip.
    const bool is_brief = sightings <= (was_clear ? 1 : kEnoughSure);
    if (is_brief && score_sum < kCertainScore * sightings) return false;
    const bool has_moved = std::ranges::any_of(moments, [&](const BodyMoment& moment) {
      return signal::lengths_apart(moment.box, moments.front().box) > kMovedLengths;
    });
    return score_sum >= kSurelyStill * sightings || (has_moved && sure_sightings >= kEnoughSure) ||
           (sure_sightings >= kLeastSureShare * sightings && shows_life(appearance));
  }

  bool is_over_by(Time time) const {
    const BodyMoment& end = appearance.moments.back();
    const bool is_at_edge = !last.is_crowded && signal::touches_side(last.box, appearance.aspect);
    return time - time_of(end) > (is_at_edge ? kLongestAtEdge : kLongestHidden);
  }
};

/// A hidden person has stopped, or gone on as before, or something in between.
float lengths_off_course(const Chain& chain, cv::Rect2f box, Time time) {
  const cv::Point2f way = chain.velocity * to_seconds(time - chain.last_seen);
  float least = signal::lengths_apart(chain.last.box + way, box);
  for (const float share : {0.F, 0.33F, 0.67F}) {
    // Going on is likelier, which tells apart two who cross in the same clothes.
    constexpr float kCostOfStopping = 0.2F;
    const float stopping = kCostOfStopping * (1 - share) *
                           signal::lengths_apart(chain.last.box + way, chain.last.box);
    least = std::min(least, signal::lengths_apart(chain.last.box + way * share, box) + stopping);
  }
  return least;
}

float gain_of(const Chain& chain, const Leg& leg, const Sighting& to, bool is_same_shot) {
  const Time start = time_of(leg.moments.front());
  const bool is_tracked = chain.is_start_of(leg);
  // A cut may be only a jolt or a flash, but nobody stays hidden through one.
  const bool is_over = chain.is_over_by(start) || chain.appearance.aspect != leg.aspect ||
                       (!is_same_shot && start - time_of(chain.appearance.moments.back()) > kLongestAtCut);
  if (!is_tracked && is_over) return 0;
  const float colors = chain.appearance.look.distance_to(to.look) * (to.is_crowded ? kCrowdedWeight : 1);
  const float size = std::abs(std::log(signal::longer_side(to.box) / signal::longer_side(chain.last.box)));
  const float cost = colors + kCostOfSize * size + kCostOfLength * lengths_off_course(chain, to.box, leg.end());
  // What tracking joined stays joined, unless another fits better.
  constexpr float kLeastGain = 0.01F;
  if (is_tracked) return std::max(kLeastGain, kMostCost + kTrackedBonus - cost);
  // Nobody comes from nowhere, so a newcomer just where someone vanished is them, after a fall.
  const bool is_on_the_spot = is_same_shot && !leg.from && !signal::touches_side(to.box, leg.aspect) &&
                              signal::nesting(chain.appearance.moments.back().box, to.box) > kOnTheSpot;
  return is_on_the_spot ? std::max(kLeastGain / 2, kMostCost - cost) : kMostCost - cost;
}

class Chainer {
 public:
  Chainer(const Views& views, const coding::Cover& unseen) : views_(views), unseen_(unseen) {}

  /// Legs that end at one time.
  void add(std::span<const Leg> legs) {
    std::vector<const Leg*> arriving;
    for (const Leg& leg : legs) {
      if (leg.to) {
        arriving.push_back(&leg);
      } else if (const auto owner = owner_of(leg); owner != open_.end()) {
        owner->extend(leg, leg.moments);
      }
    }
    Matrix gains(arriving.size(), open_.size());
    for (size_t row = 0; row < gains.rows(); ++row) {
      const Leg& leg = *arriving[row];
      std::ranges::transform(open_, gains.row(row).begin(), [&](const Chain& chain) {
        if (!leg.to || unseen_.within({chain.last_seen, leg.end()}) > Time{}) return 0.F;
        return gain_of(chain, leg, *leg.to, views_.at(chain.last_seen).shot == views_.at(leg.end()).shot);
      });
    }
    auto pairs = signal::best_pairs(gains);
    pairs.resize(arriving.size());
    std::vector<bool> is_owned(arriving.size());
    for (size_t row = 0; row < arriving.size(); ++row) is_owned[row] = owner_of(*arriving[row]) != open_.end();

    for (size_t row = 0; row < arriving.size(); ++row) {
      const Leg& leg = *arriving[row];
      const std::optional<size_t> column = pairs[row];
      Chain& chain = column ? open_[*column] : open_.emplace_back();
      // A box that was carried over from another person says nothing about this one.
      const bool is_astray = is_owned[row] && !chain.is_start_of(leg);
      chain.extend(leg, std::span(leg.moments).last(is_astray ? 1 : leg.moments.size()));
      if (leg.to) chain.see(*leg.to, leg.end());
    }
  }

  /// Closes the chains that were last seen before that.
  void close_before(Time time) {
    const auto over = std::ranges::stable_partition(open_, [&](const Chain& chain) { return chain.last_seen >= time; });
    for (Chain& chain : over) {
      chain.appearance.moments.shrink_to_fit();
      if (chain.is_person()) closed_.push_back(std::move(chain.appearance));
    }
    open_.erase(over.begin(), over.end());
  }

  std::vector<Appearance> finish() && {
    close_before(Time::max());
    std::ranges::stable_sort(closed_, {}, [](const Appearance& appearance) {
      const BodyMoment& first = appearance.moments.front();
      return std::pair(time_of(first), first.box.x);
    });
    return std::move(closed_);
  }

 private:
  std::vector<Chain>::iterator owner_of(const Leg& leg) {
    return std::ranges::find_if(open_, [&](const Chain& chain) { return chain.is_start_of(leg); });
  }

  const Views& views_;
  const coding::Cover& unseen_;
  std::vector<Chain> open_;
  std::vector<Appearance> closed_;
};

}  // namespace

Interval Appearance::span() const {
  constexpr Time kShortestShown = 40ms;
  const BodyMoment& last = moments.back();
  return {time_of(moments.front()), time_of(last) + std::max(last.span.duration(), kShortestShown)};
}

cv::Rect2f Appearance::box_at(Time time) const {
  const auto after = std::ranges::lower_bound(moments, time, {}, time_of);
  if (after == moments.begin()) return after->box;
  const BodyMoment& before = *std::prev(after);
  if (after == moments.end()) return before.box;
  const double share = to_seconds(time - time_of(before)) / to_seconds(time_of(*after) - time_of(before));
  return signal::between(before.box, after->box, static_cast<float>(share));
}

bool shows_life(const Appearance& appearance) {
  constexpr double kLeastLengthsPerSecond = 0.002;
  double lengths = 0;
  for (const BodyMoment& moment : appearance.moments) {
    if (moment.flow) lengths += moment.flow->distance / signal::longer_side(moment.box);
  }
  return lengths >= kLeastLengthsPerSecond * to_seconds(appearance.span().duration());
}

std::vector<Appearance> appearances_of(std::vector<Leg> legs, const Views& views, const coding::Cover& unseen) {
  // No leg is as long as this.
  constexpr Time kMemory = kLongestHidden + 8s;
  std::erase_if(legs, [&](const Leg& leg) { return unseen.contains(leg.end()); });
  Chainer chainer(views, unseen);
  for (auto first = legs.begin(); first != legs.end();) {
    const Time time = first->end();
    const auto end = std::find_if(first, legs.end(), [&](const Leg& leg) { return leg.end() != time; });
    chainer.close_before(time - kMemory);
    chainer.add({first, end});
    // The chains hold copies, and hours of moments are large.
    for (; first != end; ++first) *first = {};
  }
  return std::move(chainer).finish();
}

}  // namespace kinlens::interpret
