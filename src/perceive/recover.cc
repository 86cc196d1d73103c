#include "perceive/recover.h"

#include <algorithm>
#include <map>

#include "signal/boxes.h"

namespace kinlens::perceive {
namespace {

using namespace std::chrono_literals;
using signal::Leg;
using signal::Sighting;

/// Someone in the middle of a fall is a blur, so they are looked for once more a little later.
constexpr Time kSecondChance = 2s;
constexpr float kLeastScore = 0.6F;
/// Shares of a box that lie in another.
constexpr float kSamePlace = 0.3F;
constexpr float kSamePerson = 0.6F;
/// A bound on the time, in a crowd.
constexpr size_t kMostLost = 3;

struct Lost {
  Time since{};
  cv::Rect2f box;
  std::optional<int> turns;  ///< That found them last.
  float least_score = kLeastScore;
};

/// Those who were lost after `since`, did not leave at a side, and did not turn up again there.
void add_vanished(std::span<const Leg> legs, Time since, std::vector<Lost>& lost) {
  for (const Leg& leg : legs) {
    if (leg.to || leg.end() <= since) continue;
    // What was found only once was hardly a person.
    const auto is_start = [&](const Leg& before) { return !before.from && before.to && before.to->box == leg.from; };
    if (std::ranges::any_of(legs, [&](const Leg& before) { return before.end() > since && is_start(before); })) continue;
    const cv::Rect2f box = leg.moments.back().box;
    const auto is_found_again = [&](const Leg& later) {
      return !later.from && later.end() > leg.end() && signal::nesting(later.moments.front().box, box) > kSamePlace;
    };
    const bool is_upright_at_edge = box.height > box.width && signal::touches_side(box, leg.aspect);
    if (!is_upright_at_edge && std::ranges::none_of(legs, is_found_again)) lost.push_back({leg.end(), box});
  }
}

class Searcher {
 public:
  Searcher(std::span<const WatchedFrame> frames, std::vector<Lost> lost, const std::vector<Sighting>& carried, bool continues)
      : frames_(frames), lost_(std::move(lost)) {
    if (!continues) return;
    std::vector<Sighting>& first = known_[0] = frames.front().sightings();
    first.insert(first.end(), carried.begin(), carried.end());
  }

  /// The detector's own and those of the lost who are found.
  const std::vector<Sighting>& sightings(size_t index) {
    const auto [known, is_new] = known_.try_emplace(index, frames_[index].sightings());
    for (Lost& lost : lost_) {
      if (!is_new || frames_[index].time < lost.since) continue;
      if (const auto found = search(frames_[index], lost, known->second)) known->second.push_back(*found);
    }
    return known->second;
  }

  bool finds_any(size_t index) { return sightings(index).size() > frames_[index].sightings().size(); }

 private:
  static std::optional<Sighting> search(const WatchedFrame& frame, Lost& lost, std::span<const Sighting> known) {
    const auto is_known = [&](cv::Rect2f box, auto likeness) {
      return std::ranges::any_of(known, [&](const Sighting& other) { return likeness(box, other.box) > kSamePerson; });
    };
    if (is_known(lost.box, signal::overlap)) return std::nullopt;
    std::vector<int> order{1, 3, 0};
    std::ranges::stable_partition(order, [&](int turns) { return turns == lost.turns; });
    for (const int turns : order) {
      for (const Sighting& found : frame.search(lost.box, turns)) {
        if (found.score < lost.least_score || signal::nesting(found.box, lost.box) < kSamePlace ||
            is_known(found.box, signal::nesting)) {
          continue;
        }
        lost = {lost.since, found.box, turns};
        return found;
      }
    }
    return std::nullopt;
  }

  std::span<const WatchedFrame> frames_;
  std::vector<Lost> lost_;
  std::map<size_t, std::vector<Sighting>> known_;
};

}  // namespace

std::optional<signal::Sightings> with_the_lost(std::span<const WatchedFrame> frames, bool continues,
                                               const signal::Sightings& found, std::span<const Leg> earlier) {
  const Time start = frames.front().time;
  std::vector<Lost> lost;
  std::vector<Sighting> carried;
  if (continues) {
    for (const Leg& leg : earlier) {
      if (leg.end() != start || !leg.to || !leg.to->turns) continue;
      carried.push_back(*leg.to);
      lost.push_back({start, leg.to->box, leg.to->turns});
    }
    add_vanished(earlier, start - kSecondChance, lost);
  } else if (frames.front().sightings().empty()) {
    const auto aspect = static_cast<float>(frames.front().gray.size().aspectRatio());
    lost.push_back({start, {0, 0, aspect, 1}, std::nullopt, signal::kSureScore});
  }
  add_vanished(found.legs, start, lost);
  // Nobody is looked for in another view.
  for (const signal::CameraStep& step : found.camera) {
    if (!step.shift) std::erase_if(lost, [&](const Lost& one) { return one.since < step.time; });
  }
  lost.resize(std::min(lost.size(), kMostLost));
  if (lost.empty() && carried.empty()) return std::nullopt;

  Searcher searcher(frames, std::move(lost), carried, continues);
  if (!searcher.finds_any(0) && !searcher.finds_any(frames.size() - 1)) return std::nullopt;
  std::vector<WatchedFrame> helped(frames.begin(), frames.end());
  for (size_t index = 0; index < helped.size(); ++index) {
    if (!helped[index].sightings) continue;
    helped[index].sightings = [&searcher, index]() -> const auto& { return searcher.sightings(index); };
  }
  return follow(helped, continues);
}

}  // namespace kinlens::perceive
