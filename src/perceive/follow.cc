#include "perceive/follow.h"

#include <algorithm>

#include "perceive/picture_change.h"
#include "signal/assignment.h"
#include "signal/boxes.h"

namespace kinlens::perceive {
namespace {

using namespace std::chrono_literals;
using signal::Leg;
using signal::Sighting;
using Boxes = std::vector<cv::Rect2f>;

/// How long the detector may rest while someone or the camera is on the move,
/// and while one thing moves that may be another person.
constexpr Time kLongestRest = 2200ms;
constexpr Time kLongestRestInDoubt = 1200ms;
/// How far a box is carried toward a cut, and toward a picture in which the person was missed.
constexpr Time kLongestToCut = 1200ms;
constexpr Time kLongestTrail = 500ms;

/// A carried box that overlaps a sighting by this much, with such colors, needs no second look.
constexpr float kGoodOverlap = 0.5F;
constexpr float kSameLook = 0.42F;
/// Beyond this, colors speak against a pair.
constexpr float kOtherLook = 0.65F;

/// Likeness of place and of color, either of which may be poor: tracking loses a runner, and a
/// person who turns shows other colors.
float gain_of(cv::Rect2f carried, const Sighting& from, const Sighting& to) {
  constexpr float kLeastGain = 0.45F;
  constexpr float kFarthestLengths = 1.2F;
  constexpr float kTrustInStaying = 0.7F;
  // A doubtful box may be a coat, and must not jump onto a passer-by.
  constexpr float kLeastDoubtfulOverlap = 0.2F;
  if (!(from.is_trusted() && to.is_trusted()) &&
      std::max(signal::overlap(carried, to.box), signal::overlap(from.box, to.box)) <
          kLeastDoubtfulOverlap)
    return 0;
  const auto fit = [&](cv::Rect2f box) {
    const float nearness = 1 - signal::lengths_apart(box, to.box) / kFarthestLengths;
    return (signal::overlap(box, to.box) + signal::nesting(box, to.box) + nearness) / 2;
  };
  const float place = std::max(fit(carried), kTrustInStaying * fit(from.box));
  return place > 0 ? place + kOtherLook - from.look.distance_to(to.look) - kLeastGain : 0;
}

bool has_left_its_place(const Boxes& way) {
  constexpr float kLeastLengths = 0.15F;
  return std::ranges::any_of(
      way, [&](cv::Rect2f box) { return signal::lengths_apart(box, way.front()) > kLeastLengths; });
}

/// Whether any two overlap and move against each other. Tracking may then have swapped them.
bool have_met(std::span<const Boxes> ways) {
  constexpr float kLeastShared = 0.2F;
  constexpr float kLeastLengths = 0.25F;
  for (size_t index = 0; index < ways.size(); ++index) {
    const Boxes& way = ways[index];
    for (const Boxes& other : ways.first(index)) {
      bool overlap = false;
      bool move = false;
      for (size_t step = 0; step < way.size(); ++step) {
        overlap = overlap || signal::nesting(way[step], other[step]) > kLeastShared;
        const cv::Rect2f alongside = way.front() + (other[step].tl() - other.front().tl());
        move = move || signal::lengths_apart(way[step], alongside) > kLeastLengths;
      }
      if (overlap && move) return true;
    }
  }
  return false;
}

class Follower {
 public:
  explicit Follower(std::span<const WatchedFrame> frames) : frames_(frames) {
    for (const WatchedFrame& frame : frames) layouts_.emplace_back(frame.gray);
  }

  signal::Sightings run(bool continues) && {
    for (size_t first = 0, last = 0; first < frames_.size(); first = ++last) {
      while (last + 1 < frames_.size() && !layouts_[last + 1].is_cut_from(layouts_[last])) ++last;
      if (first > 0) found_.camera.push_back({frames_[first].time, std::nullopt});
      const size_t earlier = found_.legs.size();
      follow_view(first, last, continues && first == 0);
      measure(first, last, std::span(found_.legs).subspan(earlier));
    }
    std::ranges::stable_sort(found_.legs, {}, &Leg::end);
    return std::move(found_);
  }

 private:
  float aspect_at(size_t index) const {
    return static_cast<float>(frames_[index].gray.size().aspectRatio());
  }

  std::vector<size_t> keys_within(size_t begin, size_t end) const {
    std::vector<size_t> keys;
    for (size_t index = begin; index < end; ++index) {
      if (frames_[index].sightings) keys.push_back(index);
    }
    return keys;
  }

  /// Carries a box with no sighting at its other end. If `is_missed`, they were looked for in vain
  /// at `end`, so it does not go far, and half as far for someone at the picture's edge.
  Boxes trailed(cv::Rect2f box, size_t start, size_t end, bool is_missed) const {
    constexpr float kLeastInView = 0.4F;
    if (is_missed) {
      const bool is_at_edge =
          signal::touches_side(box, aspect_at(start)) || signal::touches_bottom(box);
      const Time reach = is_at_edge ? kLongestTrail / 2 : kLongestTrail;
      do {
        end = end > start ? end - 1 : end + 1;
      } while (abs(frames_[end].time - frames_[start].time) > reach);
    }
    Boxes boxes = carried(frames_, box, start, end);
    const cv::Rect2f picture(0, 0, aspect_at(start), 1);
    boxes.erase(std::find_if(boxes.begin() + 1, boxes.end(),
                             [&](cv::Rect2f at) {
                               return signal::share_within(at, picture) < kLeastInView;
                             }),
                boxes.end());
    return boxes;
  }

  /// `boxes` start at frame `first`.
  void add(Leg leg, size_t first, std::span<const cv::Rect2f> boxes) {
    if (boxes.empty()) return;
    leg.aspect = aspect_at(first);
    for (const cv::Rect2f box : boxes) {
      const Time time = frames_[first++].time;
      const cv::Rect2f shown = box & cv::Rect2f(0, 0, leg.aspect, 1);
      leg.moments.push_back({.span = {time, time}, .box = shown.empty() ? box : shown});
    }
    found_.legs.push_back(std::move(leg));
  }

  void add_arrival(const Sighting& sighting, size_t key, size_t earliest, bool is_missed) {
    Boxes boxes = trailed(sighting.box, key, earliest, is_missed);
    std::ranges::reverse(boxes);
    add({.to = sighting}, key + 1 - boxes.size(), boxes);
  }

  void add_departure(const Sighting& sighting, size_t key, size_t latest, bool is_missed) {
    const Boxes boxes = trailed(sighting.box, key, latest, is_missed);
    add({.from = sighting}, key + 1, std::span(boxes).subspan(1));
  }

  /// Spreads what the tracking missed evenly over the way.
  void add_way(const Sighting& from, const Sighting& to, size_t key, Boxes boxes) {
    const cv::Point2f missed = to.box.tl() - boxes.back().tl();
    const double seconds = to_seconds(frames_[key + boxes.size() - 1].time - frames_[key].time);
    for (size_t step = 1; step < boxes.size(); ++step) {
      const auto share =
          static_cast<float>(to_seconds(frames_[key + step].time - frames_[key].time) / seconds);
      boxes[step] = {boxes[step].tl() + missed * share,
                     signal::between(from.box, to.box, share).size()};
    }
    add({.from = from, .to = to}, key + 1, std::span(boxes).subspan(1));
  }

  void follow_view(size_t first, size_t last, bool continues) {
    std::vector<size_t> keys = keys_within(first, last + 1);
    if (keys.empty()) return;
    // The job's own ends are always looked at. Near a cut, a key further inside will do.
    const auto is_near = [&](size_t one, size_t other) {
      return abs(frames_[one].time - frames_[other].time) <= kLongestToCut;
    };
    while (first > 0 && keys.size() > 1 && is_near(first, keys[1])) keys.erase(keys.begin());
    while (last + 1 < frames_.size() && keys.size() > 1 && is_near(keys[keys.size() - 2], last))
      keys.pop_back();
    if (!continues) {
      for (const Sighting& sighting : frames_[keys.front()].sightings())
        add_arrival(sighting, keys.front(), first, false);
    }
    const size_t earlier = found_.legs.size();
    if (keys.size() > 1) join(keys.front(), keys.back());
    for (size_t index = earlier; index < found_.legs.size();) index += bridge(index) ? 0 : 1;
    for (const Sighting& sighting : frames_[keys.back()].sightings())
      add_departure(sighting, keys.back(), last, false);
  }

  /// Whether people may have crossed, or someone may have come and gone, between two frames.
  bool is_in_doubt(size_t first, size_t last, std::span<const Boxes> ways) const {
    const Time rest = frames_[last].time - frames_[first].time;
    if (have_met(ways)) return true;
    if (rest <= kLongestRestInDoubt) return false;
    if (rest > kLongestRest && std::ranges::any_of(ways, has_left_its_place)) return true;
    const auto shows_more = [&](size_t key) {
      Boxes known;
      for (const Boxes& way : ways)
        known.insert(known.end(), {reach_of(way.front()), reach_of(way[key - first])});
      const Layout::Change change =
          layouts_[key].change_from(layouts_[first], layouts_[last], known);
      return change.thing || (change.is_all_over && rest > kLongestRest);
    };
    return std::ranges::any_of(keys_within(first + 1, last), shows_more);
  }

  /// Adds the legs between two frames that the detector sees. If they do not explain each other,
  /// it also sees the one in the middle, and so on.
  void join(size_t first, size_t last) {
    const std::vector<size_t> keys = keys_within(first + 1, last);
    const auto halve = [&] {
      const size_t middle = keys[keys.size() / 2];
      join(first, middle);
      join(middle, last);
    };
    const std::vector<Sighting>& before = frames_[first].sightings();
    const std::vector<Sighting>& after = frames_[last].sightings();
    const auto trusted = [](const auto& sightings) {
      return std::ranges::count_if(sightings, &Sighting::is_trusted);
    };
    if (!keys.empty() &&
        (trusted(before) > std::ssize(after) || trusted(after) > std::ssize(before)))
      return halve();

    std::vector<Boxes> ways;
    Matrix gains(before.size(), after.size());
    for (size_t row = 0; row < before.size(); ++row) {
      ways.push_back(carried(frames_, before[row].box, first, last));
      std::ranges::transform(after, gains.row(row).begin(), [&](const Sighting& sighting) {
        return gain_of(ways[row].back(), before[row], sighting);
      });
    }
    auto pairs = signal::best_pairs(gains);
    pairs.resize(before.size());

    std::vector<bool> is_reached(after.size());
    bool is_explained = true;
    for (size_t row = 0; row < before.size(); ++row) {
      const std::optional<size_t> column = pairs[row];
      if (column) is_reached[*column] = true;
      const bool fits = column &&
                        signal::overlap(ways[row].back(), after[*column].box) >= kGoodOverlap &&
                        before[row].look.distance_to(after[*column].look) < kSameLook;
      if (!fits && before[row].is_trusted()) is_explained = false;
    }
    for (size_t column = 0; column < after.size(); ++column) {
      if (!is_reached[column] && after[column].is_trusted()) is_explained = false;
    }
    if (!keys.empty() && (!is_explained || is_in_doubt(first, last, ways))) return halve();

    for (size_t row = 0; row < before.size(); ++row) {
      if (const std::optional<size_t> column = pairs[row]) {
        add_way(before[row], after[*column], first, std::move(ways[row]));
      } else {
        add_departure(before[row], first, last, true);
      }
    }
    for (size_t column = 0; column < after.size(); ++column) {
      if (!is_reached[column]) add_arrival(after[column], last, first, true);
    }
  }

  /// If that leg loses someone who is found again on the spot, with nobody in between to hide them,
  /// the detector only missed them. Then one leg takes the place of the two.
  bool bridge(size_t index) {
    constexpr float kOnTheSpot = 0.6F;
    std::vector<Leg>& legs = found_.legs;
    const std::optional<Sighting> from = legs[index].from;
    if (!from || legs[index].to) return false;
    const auto is_there = [&](const Leg& leg) {
      return leg.begin() > legs[index].end() &&
             signal::nesting(leg.moments.back().box, from->box) > kOnTheSpot;
    };
    // Legs are added in the order of time, so this is the first.
    const auto next =
        std::find_if(legs.begin() + static_cast<ptrdiff_t>(index), legs.end(), is_there);
    const std::optional<Sighting> to = next != legs.end() && !next->from ? next->to : std::nullopt;
    if (!to || !to->is_trusted() || from->is_crowded ||
        from->look.distance_to(to->look) >= kOtherLook)
      return false;

    const size_t first = index_at(frames_, legs[index].begin()) - 1;
    const size_t last = index_at(frames_, next->end());
    legs.erase(next);
    legs.erase(legs.begin() + static_cast<ptrdiff_t>(index));
    add_way(*from, *to, first, carried(frames_, from->box, first, last));
    return true;
  }

  /// Gives the moments of one view their flow.
  void measure(size_t first, size_t last, std::span<Leg> legs) {
    std::vector<std::vector<signal::BodyMoment*>> in_frame(frames_.size());
    for (Leg& leg : legs) {
      size_t index = index_at(frames_, leg.moments.front().span.end);
      for (signal::BodyMoment& moment : leg.moments) in_frame[index++].push_back(&moment);
    }
    for (size_t index = first + 1; index <= last; ++index) {
      Boxes boxes;
      for (const signal::BodyMoment* moment : in_frame[index]) boxes.push_back(moment->box);
      const signal::BodiesFlow flow =
          signal::bodies_flow(frames_[index - 1].gray, frames_[index].gray, boxes);
      const auto camera_at = [&](cv::Point2f place) {
        return flow.camera * cv::Vec3f(place.x, place.y, 1);
      };
      for (size_t body = 0; body < boxes.size(); ++body) {
        signal::BodyMoment& moment = *in_frame[index][body];
        moment.span.begin = frames_[index - 1].time;
        moment.camera = camera_at(signal::center_of(moment.box));
        moment.flow = flow.bodies[body];
      }
      const cv::Vec2f shift = camera_at({aspect_at(index) / 2, 0.5F});
      if (shift != cv::Vec2f()) found_.camera.push_back({frames_[index].time, shift});
    }
  }

  std::span<const WatchedFrame> frames_;
  std::vector<Layout> layouts_;
  signal::Sightings found_;
};

}  // namespace

signal::Sightings follow(std::span<const WatchedFrame> frames, bool continues) {
  return Follower(frames).run(continues);
}

}  // namespace kinlens::perceive
