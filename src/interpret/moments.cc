#include "interpret/moments.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/corrections.h"

namespace kinlens::interpret {
namespace {

using namespace std::chrono_literals;

constexpr double kUnknownFactor = 0.85;
constexpr double kAdultFactor = 0.5;

/// Cues as near as this coincide, and each further kind adds this share of its weight.
constexpr Time kReach = 2s;
constexpr double kFurtherKindShare = 0.5;
constexpr size_t kMostReasons = 3;

/// Any of the child's echoes passes, and any bout. An adult's echo or laugh alone does not.
constexpr double kLeastWeight = 1.15;

/// Each moment that is listed makes the next of its kind count for less.
constexpr double kSameKindFactor = 0.75;
constexpr int kMostOfAKind = 4;

double role_factor(const Cue& cue) {
  if (cue.role == kChild) return 1;
  return cue.role == kAdult ? kAdultFactor : kUnknownFactor;
}

/// What else happens in a long absence is a moment of its own.
Interval core_of(const Cue& cue) {
  return cue.kind == CueKind::kOutOfView ? Interval{cue.span.begin, cue.span.begin} : cue.span;
}

void join(Cue cue, Moment& moment) {
  const auto is_same_kind = [&](const Cue& other) { return other.kind == cue.kind; };
  const auto is_told = [&](const Cue& other) {
    return is_same_kind(other) && other.who == cue.who;
  };
  if (moment.reasons.size() == kMostReasons || std::ranges::any_of(moment.reasons, is_told)) return;
  if (std::ranges::none_of(moment.reasons, is_same_kind))
    moment.weight += kFurtherKindShare * cue.weight;
  const Interval core = core_of(cue);
  moment.span = {std::min(moment.span.begin, core.begin), std::max(moment.span.end, core.end)};
  moment.reasons.push_back(std::move(cue));
}

/// Weaker cues join a stronger one, and not each other, so a busy hour is not chained into one.
std::vector<Moment> gathered(std::vector<Cue> cues) {
  for (Cue& cue : cues) cue.weight *= role_factor(cue);
  std::ranges::stable_sort(cues, {}, &Cue::span);
  std::ranges::stable_sort(cues, std::greater(), &Cue::weight);
  std::vector<Moment> moments;
  std::map<Time, size_t> by_end;  // Of their first reasons, which lie apart.
  for (Cue& cue : cues) {
    const Interval core = core_of(cue);
    const auto next = by_end.lower_bound(core.begin - kReach);
    if (next != by_end.end() && moments[next->second].reasons[0].span.begin <= core.end + kReach) {
      join(std::move(cue), moments[next->second]);
    } else {
      by_end.emplace(core.end, moments.size());
      moments.push_back({cue.span, {cue}, cue.weight});
    }
  }
  return moments;
}

}  // namespace

Moments moments_of(const Timeline& timeline) {
  std::vector<Moment> rest = gathered(cues_of(timeline));
  std::erase_if(rest, [](const Moment& moment) { return moment.weight < kLeastWeight; });
  Moments moments{.found = rest.size()};
  std::map<CueKind, int> listed;
  const auto claim_of = [&](const Moment& moment) {
    return moment.weight * std::pow(kSameKindFactor, listed[moment.reasons[0].kind]);
  };
  while (!rest.empty() && moments.listed.size() < Moments::kMostListed) {
    const auto best = std::ranges::max_element(rest, {}, claim_of);
    const CueKind kind = best->reasons[0].kind;
    moments.listed.push_back(std::move(*best));
    rest.erase(best);
    if (++listed[kind] < kMostOfAKind) continue;
    std::erase_if(rest, [&](const Moment& moment) { return moment.reasons[0].kind == kind; });
  }
  std::ranges::stable_sort(moments.listed, std::greater(), &Moment::weight);
  return moments;
}

}  // namespace kinlens::interpret
