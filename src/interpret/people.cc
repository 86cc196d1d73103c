#include "interpret/people.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/rounding.h"
#include "interpret/people_track.h"
#include "interpret/timed_boxes.h"
#include "interpret/unobserved.h"
#include "interpret/whereabouts.h"

namespace kinlens::interpret {
namespace {

using namespace std::chrono_literals;

/// A series is as long as the recording, so a crowd cannot have one each.
constexpr size_t kMostWithSeries = 6;
constexpr Time kMovementStep = 500ms;
constexpr Time kDistanceStep = 1s;
constexpr float kNearHeights = 1;
/// The detector is not asked more often.
constexpr Time kShortestAbsence = 500ms;

std::string name_of(size_t person) { return fmt::format("person-{}", person + 1); }
std::string number_text(double value) { return fmt::format("{}", rounded(value, 3)); }
constexpr auto kAnyone = [](size_t /*person*/) { return true; };

/// Something summed over time.
struct Integral {
  double seconds = 0;
  double sum = 0;

  void add(double value, double for_seconds) {
    seconds += for_seconds;
    sum += value * for_seconds;
  }

  void describe(const char* seconds_name, const char* sum_name, Attributes& attributes) const {
    if (seconds == 0) return;
    attributes[seconds_name] = number_text(seconds);
    attributes[sum_name] = number_text(sum);
  }
};

/// Calls `use` with the span and the speed, in body heights a second, of each measured moment.
void for_each_speed(const Presence& presence, auto use) {
  const Interval span = presence.appearance.span();
  for (const signal::BodyMoment& moment : presence.appearance.moments) {
    if (!moment.flow || moment.span.end <= span.begin) continue;
    const Stance& stance =
        presence.stances[moment.span.end / kStanceStep - presence.stances.front().step];
    use(moment.span.clamped_to(span),
        moment.flow->distance / stance.height / to_seconds(moment.span.duration()));
  }
}

Series means_of(std::span<const Integral> steps, Time step, std::string unit, int decimals) {
  Series series{.step = step, .unit = std::move(unit)};
  for (const auto& [seconds, sum] : steps) {
    series.values.push_back(seconds > 0 ? std::optional<float>(rounded(sum / seconds, decimals))
                                        : std::nullopt);
  }
  return series;
}

std::vector<Interval> spans_of(std::span<const Event> events) {
  std::vector<Interval> spans(events.size());
  std::ranges::transform(events, spans.begin(), &Event::span);
  return spans;
}

}  // namespace

People::People(signal::Sightings sightings, std::span<const Event> unseen,
               const Corrections& corrections, Time duration)
    : duration_(duration),
      unseen_(spans_of(unseen)),
      views_(sightings.camera, duration),
      presences_(presences_of(appearances_of(std::move(sightings.legs), views_, unseen_), views_)),
      company_(company_of(presences_)),
      is_guess_(!corrections.child),
      roles_(corrections.child ? marked_roles(presences_, company_, *corrections.child)
                               : guessed_roles(presences_, company_)) {}

std::vector<Event> People::events() const {
  using namespace appearance;
  const std::vector<TimeAway> away = times_away(presences_, views_);
  std::vector<Event> events;
  for (const Presence& presence : presences_) {
    const Appearance& seen = presence.appearance;
    const Role& role = roles_[presence.person];
    Attributes attributes{{kRoleFrom, is_guess_ || role.score ? kGuess : kUser},
                          {kTraveled, number_text(distance_traveled(presence.stances))}};
    if (!role.reason.empty()) attributes[kRoleReason] = role.reason;
    Integral movement;
    for_each_speed(presence, [&](Interval span, double speed) {
      movement.add(speed, to_seconds(span.duration()));
    });
    movement.describe(kMeasuredSeconds, kMovement, attributes);
    const auto [placed_seconds, away_seconds] = away[events.size()];
    Integral{placed_seconds, away_seconds}.describe(kPlacedSeconds, kAwaySeconds, attributes);
    Integral{static_cast<double>(seen.face_looks), static_cast<double>(seen.faces_found)}.describe(
        kFaceLooks, kFacesFound, attributes);
    events.push_back({.span = seen.span().clamped_to({Time{}, duration_}),
                      .label = std::string(role.label),
                      .who = name_of(presence.person),
                      .score = role.score ? std::optional(rounded(*role.score, 2)) : std::nullopt,
                      .boxes = timed_boxes(seen),
                      .attributes = std::move(attributes)});
  }
  add_distances(events);
  return events;
}

void People::add_distances(std::span<Event> events) const {
  using namespace appearance;
  struct Distances {
    Integral nearest, near, to_child;
  };
  std::vector<Distances> all(events.size());
  const auto is_child = [&](size_t person) { return roles_[person].label == kChild; };
  for (const auto& members : company_) {
    for (const Member& member : members) {
      Distances& own = all[member.presence];
      const double seconds = member.stance->seconds;
      if (const auto distance = nearest(member, members, kAnyone)) {
        own.nearest.add(*distance, seconds);
        own.near.add(*distance <= kNearHeights ? 1 : 0, seconds);
      }
      if (const auto distance = nearest(member, members, is_child))
        own.to_child.add(*distance, seconds);
    }
  }
  for (size_t index = 0; index < events.size(); ++index) {
    Attributes& attributes = events[index].attributes;
    all[index].nearest.describe(kCompanySeconds, kNearestSum, attributes);
    all[index].near.describe(kCompanySeconds, kNearSeconds, attributes);
    all[index].to_child.describe(kWithChildSeconds, kToChildSum, attributes);
  }
}

std::vector<Event> People::nobody() const {
  std::vector<Interval> in_view;
  in_view.reserve(presences_.size());
  for (const Presence& presence : presences_) in_view.push_back(presence.appearance.span());
  const coding::Cover empty = coding::Cover({{Time{}, duration_}})
                                  .without(unseen_)
                                  .without(coding::Cover(std::move(in_view)));
  std::vector<Event> events;
  for (const Interval span : empty.parts()) {
    if (span.duration() < std::min(kShortestAbsence, duration_)) continue;
    events.push_back({.span = span, .label = std::string(kPicture), .text = std::string(kNobody)});
  }
  return events;
}

std::vector<Track> People::series() const {
  const std::vector<double> seconds = seconds_of_persons(presences_);
  std::vector<size_t> persons(seconds.size());
  std::iota(persons.begin(), persons.end(), 0);
  std::ranges::stable_sort(persons, std::greater(), [&](size_t person) {
    return std::pair(roles_[person].label == kChild, seconds[person]);
  });
  persons.resize(std::min(persons.size(), kMostWithSeries));
  std::ranges::sort(persons);

  std::vector<Track> tracks;
  for (const size_t person : persons) {
    std::vector<Integral> movement(steps_in(duration_, kMovementStep));
    std::vector<Integral> distance(steps_in(duration_, kDistanceStep));
    const auto add = [](std::vector<Integral>& steps, Time step, Interval span, double value) {
      for (int64_t index = span.begin / step; index < std::ssize(steps) && index * step < span.end;
           ++index)
        steps[index].add(
            value, to_seconds(span.clamped_to({index * step, (index + 1) * step}).duration()));
    };
    for (const Presence& presence : presences_) {
      if (presence.person != person) continue;
      for_each_speed(presence, [&](Interval span, double speed) {
        add(movement, kMovementStep, span, speed);
      });
    }
    bool has_company = false;
    for (const auto& members : company_) {
      const auto own = std::ranges::find(members, person, &Member::person);
      const auto apart = own != members.end() ? nearest(*own, members, kAnyone) : std::nullopt;
      if (!apart) continue;
      const Time begin = own->stance->step * kStanceStep;
      add(distance, kDistanceStep, {begin, begin + kStanceStep}, *apart);
      has_company = true;
    }
    tracks.push_back({.name = movement_track_of(name_of(person)),
                      .series = means_of(movement, kMovementStep, "body heights per second", 3)});
    if (!has_company) continue;
    tracks.push_back({.name = distance_track_of(name_of(person)),
                      .series = means_of(distance, kDistanceStep, "body heights", 2)});
  }
  return tracks;
}

std::vector<Event> People::bouts(const RhythmOptions& options) const {
  std::vector<Event> events;
  for (const Presence& presence : presences_) {
    for (Event& event : repetitive_movement(presence.appearance.moments, options)) {
      event.span =
          event.span.clamped_to(presence.appearance.span()).clamped_to({Time{}, duration_});
      event.who = name_of(presence.person);
      events.push_back(std::move(event));
    }
  }
  std::ranges::stable_sort(events, {}, &Event::span);
  return events;
}

}  // namespace kinlens::interpret
