#include "interpret/seen.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "core/corrections.h"
#include "interpret/nearby_events.h"
#include "interpret/people_track.h"

namespace kinlens::interpret {
namespace {

std::string text_in(const Event& event, const char* attribute) {
  const auto found = event.attributes.find(attribute);
  return found == event.attributes.end() ? "" : found->second;
}

std::vector<const Event*> in_order(std::span<const Event> events) {
  std::vector<const Event*> ordered(events.size());
  std::ranges::transform(events, ordered.begin(), [](const Event& event) { return &event; });
  std::ranges::stable_sort(ordered, {}, [](const Event* event) { return event->span.begin; });
  return ordered;
}

SeenPerson described_by(const Event& event) {
  return {.who = event.who,
          .role = event.label == kChild || event.label == kAdult ? event.label : kUnknown,
          .role_from = text_in(event, appearance::kRoleFrom),
          .role_reason = text_in(event, appearance::kRoleReason),
          .role_score = event.score};
}

}  // namespace

Time SeenPerson::in_view() const {
  Time total{};
  for (const Event* event : appearances) total += event->span.duration();
  return total;
}

std::vector<SeenPerson> seen_people(const Timeline& timeline) {
  std::vector<SeenPerson> people;
  std::unordered_map<std::string_view, size_t> places;
  for (const Event* event : in_order(events_of(timeline, kPeopleTrack))) {
    const auto [place, is_new] = places.try_emplace(event->who, people.size());
    if (is_new) people.push_back(described_by(*event));
    people[place->second].appearances.push_back(event);
  }
  for (const Event* event : in_order(events_of(timeline, kRepetitiveMovementTrack))) {
    const auto place = places.find(event->who);
    if (place != places.end()) people[place->second].bouts.push_back(event);
  }
  return people;
}

std::optional<double> number_in(const Event& event, const char* attribute) {
  const std::string text = text_in(event, attribute);
  const char* end = text.data() + text.size();
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<Box> box_at(const Event& appearance, Time time) {
  const std::vector<Box>& boxes = appearance.boxes;
  if (boxes.empty()) return std::nullopt;
  const auto next = std::ranges::upper_bound(boxes, time, {}, &Box::time);
  const Box& before = next == boxes.begin() ? *next : *(next - 1);
  const Box& after = next == boxes.end() ? before : *next;
  const Time step = after.time - before.time;
  const double share = step > Time{} ? to_seconds(time - before.time) / to_seconds(step) : 0;
  const auto between = [&](double Box::* field) {
    return std::lerp(before.*field, after.*field, share);
  };
  return Box{time, between(&Box::x), between(&Box::y), between(&Box::width), between(&Box::height)};
}

coding::Cover usable_time(const Timeline& timeline, std::string_view stream) {
  std::vector<Interval> missed;
  for (const Event& event : events_of(timeline, "unobserved")) {
    if (event.label == stream && event.text != kNobody) missed.push_back(event.span);
  }
  const coding::Cover whole({{Time{}, timeline.recording.duration}});
  return whole.without(coding::Cover(std::move(missed)));
}

}  // namespace kinlens::interpret
