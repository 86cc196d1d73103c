#include "interpret/persons.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "signal/quantile.h"

namespace kinlens::interpret {
namespace {

/// In the unit of Look::distance_to.
constexpr float kMostCost = 0.3F;
/// A glimpse shows a part of someone, and a wrong number for it changes little.
constexpr float kMostCostOfGlimpse = 0.45F;
constexpr Time kLongestGlimpse = std::chrono::seconds(1);
constexpr float kCostOfStature = 0.5F;
/// Posture and the guess of the distance change a stature by this much.
constexpr float kSameStature = 0.2F;
/// Someone is compared with this many of those seen longest, which bounds the time for a day's
/// crowd.
constexpr size_t kMostCompared = 200;

struct Person {
  signal::Look look;
  float stature = 0;  ///< In the longest appearance.
  std::map<Time, Time> spans;

  bool is_in_view(Interval span) const {
    // One appearance's last picture is on show until the next begins.
    constexpr Time kSlack = std::chrono::milliseconds(100);
    const auto after = spans.lower_bound(span.end - kSlack);
    return after != spans.begin() && std::prev(after)->second - kSlack > span.begin;
  }
};

}  // namespace

float usual_stature(std::span<const Stance> stances) {
  std::vector<float> statures(stances.size());
  std::ranges::transform(stances, statures.begin(), stature_of);
  return signal::median(std::move(statures));
}

std::vector<Presence> presences_of(std::vector<Appearance> appearances, const Views& views) {
  std::vector<Presence> presences;
  presences.reserve(appearances.size());
  for (Appearance& appearance : appearances) {
    std::vector<Stance> stances = stances_of(appearance, views);
    presences.push_back({std::move(appearance), std::move(stances)});
  }

  // The longest come first, as their looks are the surest.
  std::vector<Presence*> by_length(presences.size());
  std::iota(by_length.begin(), by_length.end(), presences.data());
  std::ranges::stable_sort(by_length, std::greater(), [](const Presence* presence) {
    return presence->appearance.span().duration();
  });
  std::vector<Person> persons;
  for (Presence* presence : by_length) {
    const Appearance& appearance = presence->appearance;
    const Interval span = appearance.span();
    const float stature = usual_stature(presence->stances);
    presence->person = persons.size();
    float least = span.duration() <= kLongestGlimpse ? kMostCostOfGlimpse : kMostCost;
    for (size_t index = 0; index < std::min(persons.size(), kMostCompared); ++index) {
      const Person& person = persons[index];
      if (person.is_in_view(span)) continue;
      const float cost =
          person.look.distance_to(appearance.look) +
          kCostOfStature * std::max(0.F, std::abs(stature - person.stature) - kSameStature);
      if (cost >= least) continue;
      least = cost;
      presence->person = index;
    }
    if (presence->person == persons.size()) persons.push_back({.stature = stature});
    persons[presence->person].look.add(appearance.look, 1);
    persons[presence->person].spans.emplace(span.begin, span.end);
  }

  std::map<size_t, size_t> numbers;
  for (Presence& presence : presences)
    presence.person = numbers.try_emplace(presence.person, numbers.size()).first->second;
  return presences;
}

std::vector<double> seconds_of_persons(std::span<const Presence> presences) {
  std::vector<double> seconds;
  for (const Presence& presence : presences) {
    seconds.resize(std::max(seconds.size(), presence.person + 1));
    seconds[presence.person] += to_seconds(presence.appearance.span().duration());
  }
  return seconds;
}

Company company_of(std::span<const Presence> presences) {
  Company company;
  for (size_t index = 0; index < presences.size(); ++index) {
    for (const Stance& stance : presences[index].stances) {
      // Two who each fill half of a step were in view together.
      if (2 * stance.seconds <= to_seconds(kStanceStep)) continue;
      company.resize(std::max<size_t>(company.size(), stance.step + 1));
      company[stance.step].push_back({index, presences[index].person, &stance});
    }
  }
  return company;
}

}  // namespace kinlens::interpret
