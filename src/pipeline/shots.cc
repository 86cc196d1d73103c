#include "pipeline/shots.h"

#include <algorithm>
#include <ranges>

#include "core/corrections.h"
#include "interpret/nearby_events.h"
#include "interpret/people_track.h"
#include "interpret/unobserved.h"

namespace kinlens::pipeline {
namespace {

using interpret::SeenPerson;

/// In pixels: about twice the size at which the page shows them.
constexpr int kMomentSide = 176;
const cv::Size kPortrait(108, 144);
constexpr int kRoomSide = 480;

/// A crop is this much larger than the person's box.
constexpr double kCropMargin = 1.15;

/// An appearance is judged in up to this many parts. A longer part is likelier to hold a keyframe.
constexpr int64_t kMostParts = 8;
constexpr Time kShortestPart = std::chrono::seconds(1);

/// With a steady camera for this share of someone's time, the empty room is the same view.
constexpr double kSteadyShare = 0.8;

Time middle_of(Interval span) { return span.begin + span.duration() / 2; }

/// The ends of an event show someone coming or going.
Interval inner_half(Interval span) {
  return {span.begin + span.duration() / 4, span.end - span.duration() / 4};
}

const Event& longest_of(const std::vector<const Event*>& events) {
  return *std::ranges::max(events, {}, [](const Event* event) { return event->span.duration(); });
}

cv::Rect2d rect_at(const Event& appearance, Time time) {
  const Box box = interpret::box_at(appearance, time).value_or(Box{.width = 1, .height = 1});
  return {box.x, box.y, box.width, box.height};
}

bool had_steady_camera(const Event& appearance) {
  return interpret::number_in(appearance, interpret::appearance::kPlacedSeconds) >=
         kSteadyShare * to_seconds(appearance.span.duration());
}

}  // namespace

cv::Rect2f Shot::part_at(Time time) const {
  if (around == nullptr) return {0, 0, 1, 1};
  const cv::Rect2d box = rect_at(*around, time);
  // The width of a part of the thumbnail's shape, for each share of the height.
  const double shape = size.aspectRatio() / video.aspectRatio();
  const double wanted = kCropMargin * std::max({box.height, box.width / shape, 0.01});
  const double height = std::min({wanted, 1.0, 1 / shape});
  const double width = std::min(height * shape, 1.0);
  // If the person does not fit, the head says more than the feet.
  const double top = std::min(box.y + (box.height - height) / 2, box.y);
  return cv::Rect2d(std::clamp(box.x + (box.width - width) / 2, 0.0, 1 - width),
                    std::clamp(top, 0.0, 1 - height), width, height);
}

Shots::Shots(const Timeline& timeline)
    : timeline_(timeline),
      video_(timeline.recording.width.value(), timeline.recording.height.value()),
      usable_(interpret::usable_time(timeline, interpret::kPicture)),
      people_(interpret::seen_people(timeline)) {
  std::ranges::stable_sort(people_, std::greater(), [](const SeenPerson& person) {
    return std::pair(person.role == kChild, person.in_view());
  });
}

std::optional<Shot> Shots::of(const interpret::Moment& moment) const {
  const Interval span = inner_half(moment.reasons.front().span);
  const Time middle = middle_of(span);
  if (!usable_.contains(middle)) return std::nullopt;
  for (const interpret::Cue& cue : moment.reasons) {
    if (const Event* subject = subject_of(cue, middle))
      return around(*subject, span, {kMomentSide, kMomentSide});
  }
  return whole(span, kMomentSide);
}

std::map<std::string, Shot> Shots::of_people() const {
  std::map<std::string, Shot> shots;
  for (const SeenPerson& person : people_ | std::views::take(kMostPortraits)) {
    const Event& longest = longest_of(person.appearances);
    shots.emplace(person.who, around(longest, clearest_part(longest), kPortrait));
  }
  return shots;
}

std::optional<Shot> Shots::of_room() const {
  if (people_.empty()) return std::nullopt;
  const Event& longest = longest_of(people_.front().appearances);
  std::vector<const Event*> empty;
  for (const Event& event : interpret::events_of(timeline_, "unobserved")) {
    // A recording often starts and ends with a camera in someone's hand.
    const bool adjoins = event.span.end <= longest.span.begin
                             ? longest.span.begin - event.span.end < kShortestPart
                             : event.span.begin - longest.span.end < kShortestPart;
    if (event.text == interpret::kNobody && adjoins) empty.push_back(&event);
  }
  const bool shows_empty_room = !empty.empty() && had_steady_camera(longest);
  return whole(inner_half((shows_empty_room ? longest_of(empty) : longest).span), kRoomSide);
}

Shot Shots::whole(Interval span, int longer_side) const {
  const double scale = static_cast<double>(longer_side) / std::max(video_.width, video_.height);
  const cv::Size size(std::max(2, cvRound(video_.width * scale)),
                      std::max(2, cvRound(video_.height * scale)));
  return {span, size, video_};
}

Shot Shots::around(const Event& appearance, Interval span, cv::Size size) const {
  return {span.clamped_to(appearance.span), size, video_, &appearance};
}

/// Voices are not linked to people, apart from the child's by their role.
const Event* Shots::subject_of(const interpret::Cue& cue, Time time) const {
  const bool is_heard =
      cue.kind == interpret::CueKind::kRepetition || cue.kind == interpret::CueKind::kVoice;
  for (const SeenPerson& person : people_) {
    if (is_heard ? cue.role != kChild || person.role != kChild : person.who != cue.who) continue;
    for (const Event* event : person.appearances) {
      if (event->span.contains(time)) return event;
    }
  }
  return nullptr;
}

Interval Shots::clearest_part(const Event& appearance) const {
  std::vector<const Event*> others;
  for (const Event& event : interpret::events_of(timeline_, interpret::kPeopleTrack)) {
    if (&event != &appearance && event.span.clamped_to(appearance.span).duration() > Time{})
      others.push_back(&event);
  }
  // The area that is theirs alone, at its least. It also shrinks at the picture's edge.
  const auto clearness = [&](Interval part) {
    double least = 1;
    for (const Time time : {part.begin, middle_of(part), part.end - Time(1)}) {
      const cv::Rect2d own = rect_at(appearance, time);
      double area = own.area();
      for (const Event* other : others) {
        if (other->span.contains(time)) area -= (own & rect_at(*other, time)).area();
      }
      least = std::min(least, area);
    }
    return least;
  };
  const Interval inner = inner_half(appearance.span);
  const int64_t count = std::clamp<int64_t>(inner.duration() / kShortestPart, 1, kMostParts);
  std::vector<Interval> parts(count);
  for (int64_t part = 0; part < count; ++part) {
    parts[part] = {inner.begin + inner.duration() * part / count,
                   inner.begin + inner.duration() * (part + 1) / count};
  }
  return std::ranges::max(parts, {}, clearness);
}

}  // namespace kinlens::pipeline
