#include "coding/observation.h"

#include <algorithm>
#include <set>

namespace kinlens::coding {
namespace {

constexpr Time kNever = std::chrono::years(10'000);

Interval extent_of(const Source& source) {
  Interval extent{{}, source.recording.duration};
  for (const Track& track : source.tracks) {
    for (const Event& event : track.events) {
      extent = {std::min(extent.begin, event.span.begin), std::max(extent.end, event.span.end)};
    }
  }
  return extent;
}

/// In BORIS, an event's text is its comment.
bool shows_nobody(const Event& gap) {
  const auto comment = gap.attributes.find("comment");
  return (comment == gap.attributes.end() ? gap.text : comment->second) == kNobodyInView;
}

void append(std::vector<Interval>& to, const std::vector<Interval>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

Sense sense_of(const Track& track) {
  static const std::set<std::string> kHeard{"speech", "vocalization", "repetition", "sound"};
  static const std::set<std::string> kSeen{"scene", "people", "activity"};
  const std::string name =
      track.name.substr(0, std::min(track.name.find(" ("), track.name.find('@')));
  if (kHeard.contains(name)) return Sense::kSound;
  // Datavyu has no hyphens in its names.
  if (name == "repetitive-movement" || name == "repetitive_movement") return Sense::kBody;
  return kSeen.contains(name) ? Sense::kPicture : Sense::kEither;
}

Observation::Observation(std::span<const Source> sources, Period period,
                         std::vector<std::string>& notes) {
  Interval extent;
  std::vector<Interval> always;
  std::vector<Interval> unheard;
  std::vector<Interval> unseen;
  std::vector<Interval> bodiless;
  for (const Source& source : sources) {
    const Interval own = extent_of(source);
    extent = {std::min(extent.begin, own.begin), std::max(extent.end, own.end)};
    for (const Event& gap : source.unobserved) {
      (shows_nobody(gap)        ? bodiless
       : gap.label == "sound"   ? unheard
       : gap.label == "picture" ? unseen
                                : always)
          .push_back(gap.span);
    }
  }
  span_ = {period.from.value_or(extent.begin), period.to.value_or(extent.end)};
  if (period.from && period.to && span_.end <= span_.begin) {
    throw UsageError("--to is not after --from; give the period's start and end in that order");
  }
  span_.end = std::max(span_.begin, span_.end);
  // Without a period, a point that marks the very end still counts.
  if (period.from) always.push_back({-kNever, *period.from});
  if (period.to) always.push_back({*period.to, kNever});

  // A recording with only sound, or only a picture, was coded from what it has.
  const auto is_absent = [&](const std::vector<Interval>& gaps) {
    return Cover(gaps).within(extent) >= extent.duration() * 99 / 100;
  };
  std::vector<Interval> either;
  if (!is_absent(unheard) || is_absent(unseen)) append(either, unheard);
  if (!is_absent(unseen) || is_absent(unheard)) append(either, unseen);
  append(bodiless, unseen);
  size_t sense = 0;
  for (std::vector<Interval>* gaps : {&either, &unheard, &unseen, &bodiless}) {
    append(*gaps, always);
    hidden_[sense] = Cover(std::move(*gaps));
    observed_[sense] = Cover({span_}).without(hidden_[sense]);
    ++sense;
  }

  for (const Source& source : sources) {
    const Time end = extent_of(source).end;
    if (period.to || end - span_.begin >= span_.duration() * 3 / 4) continue;
    notes.push_back(fmt::format("{} ends at {} of {}; if the rest was not coded, give --to",
                                source.name, clock_text(end), clock_text(span_.end)));
  }
}

std::vector<Interval> Observation::clipped(std::span<const Interval> events, Sense sense) const {
  std::vector<Interval> kept;
  for (const Interval event : events) {
    if (const auto part = hidden_[static_cast<size_t>(sense)].uncovered(event))
      kept.push_back(*part);
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace kinlens::coding
