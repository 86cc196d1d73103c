#include "interpret/appearances.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "interpret/chain.h"
#include "signal/assignment.h"
#include "signal/boxes.h"

namespace kinlens::interpret {
namespace {

using namespace std::chrono_literals;
using signal::BodyMoment;
using signal::Leg;
using signal::Sighting;

Time time_of(const BodyMoment& moment) { return moment.span.end; }

/// `later` are the legs that end after this one. See Note [Identities are settled in the clear].
Arrival arrival_of(const Leg& leg, const Sighting& sighting, std::span<const Leg> later) {
  constexpr Time kLookAhead = 1600ms;
  Arrival arrival{leg, sighting, sighting.look, signal::longer_side(sighting.box)};
  const Sighting* last = &sighting;
  float count = 1;
  for (const Leg& next : later) {
    if (last->is_crowded || next.end() > leg.end() + kLookAhead) break;
    if (!next.from || !next.to || next.from->box != last->box) continue;
    last = &*next.to;
    if (last->is_crowded) break;
    arrival.look.add(last->look, 1);
    arrival.size += (signal::longer_side(last->box) - arrival.size) / ++count;
  }
  return arrival;
}

class Chainer {
 public:
  Chainer(const Views& views, const coding::Cover& unseen) : views_(views), unseen_(unseen) {}

  /// Legs that end at one time, and all that end later.
  void add(std::span<const Leg> legs, std::span<const Leg> later) {
    const Time time = legs.front().end();
    std::vector<Arrival> arrivals;
    std::vector<bool> is_owned;
    for (const Leg& leg : legs) {
      const auto owner =
          std::ranges::find_if(open_, [&](const Chain& chain) { return chain.is_start_of(leg); });
      if (leg.to) {
        arrivals.push_back(arrival_of(leg, *leg.to, later));
        is_owned.push_back(owner != open_.end());
      } else if (owner != open_.end()) {
        owner->extend(leg, leg.moments);
      }
    }
    const std::vector<size_t> chains = chains_for(arrivals, time);
    for (size_t index = 0; index < arrivals.size(); ++index) {
      const auto& [leg, sighting, look, size] = arrivals[index];
      const auto hides = [&](const Chain& other) {
        const auto place = static_cast<size_t>(&other - open_.data());
        return std::ranges::count(chains, place) == 0 && other.may_hide_in(sighting.box, time);
      };
      Chain& chain = open_[chains[index]];
      // A box that was carried over from another person says nothing about this one.
      const bool is_astray = is_owned[index] && !chain.is_start_of(leg);
      chain.extend(leg, std::span(leg.moments).last(is_astray ? 1 : leg.moments.size()));
      chain.see(sighting, time, !sighting.is_crowded && std::ranges::none_of(open_, hides));
    }
  }

  /// Closes the chains that were last seen before that.
  void close_before(Time time) {
    const auto over = std::ranges::stable_partition(
        open_, [&](const Chain& chain) { return chain.last_seen() >= time; });
    for (Chain& chain : over) {
      if (chain.is_person()) closed_.push_back(std::move(chain).take());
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
  /// Opens a chain for each arrival that fits none.
  std::vector<size_t> chains_for(std::span<const Arrival> arrivals, Time time) {
    Matrix gains(arrivals.size(), open_.size());
    for (size_t row = 0; row < gains.rows(); ++row) {
      std::ranges::transform(open_, gains.row(row).begin(), [&](const Chain& chain) {
        if (unseen_.within({chain.last_seen(), time}) > Time{}) return 0.F;
        return chain.gain_of(arrivals[row],
                             views_.at(chain.last_seen()).shot == views_.at(time).shot);
      });
    }
    auto pairs = signal::best_pairs(gains);
    pairs.resize(arrivals.size());
    std::vector<size_t> chains;
    for (const std::optional<size_t> pair : pairs) {
      chains.push_back(pair.value_or(open_.size()));
      if (!pair) open_.emplace_back();
    }
    return chains;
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
  const double share =
      to_seconds(time - time_of(before)) / to_seconds(time_of(*after) - time_of(before));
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

std::vector<Appearance> appearances_of(std::vector<Leg> legs, const Views& views,
                                       const coding::Cover& unseen) {
  // Longer than the longest leg after the longest time that anyone may be hidden.
  constexpr Time kMemory = 12s;
  std::erase_if(legs, [&](const Leg& leg) { return unseen.contains(leg.end()); });
  Chainer chainer(views, unseen);
  for (auto first = legs.begin(); first != legs.end();) {
    const Time time = first->end();
    const auto end =
        std::find_if(first, legs.end(), [&](const Leg& leg) { return leg.end() != time; });
    chainer.close_before(time - kMemory);
    chainer.add({first, end}, {end, legs.end()});
    // The chains hold copies, and hours of moments are large.
    for (; first != end; ++first) *first = {};
  }
  return std::move(chainer).finish();
}

}  // namespace kinlens::interpret
