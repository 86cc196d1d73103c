#include "exchange/eaf_hierarchy.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "exchange/tiers.h"
#include "exchange/time_text.h"

namespace kinlens::exchange::eaf {
namespace {

using std::chrono::milliseconds;

Interval in_milliseconds(Interval span) {
  return {milliseconds(milliseconds_of(span.begin)), milliseconds(milliseconds_of(span.end))};
}

/// Whether `parts`, which are all that belong to `whole`, keep the stereotype's rules.
bool parts_fit(Stereotype stereotype, Interval whole, std::span<const Entry> parts) {
  if (stereotype == Stereotype::kSymbolicAssociation && parts.size() > 1) return false;
  Time next = whole.begin;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Interval span = parts[i].span;
    if (span.clamped_to(whole) != span) return false;
    if (is_symbolic(stereotype) && span != even_part(whole, i, parts.size())) return false;
    if (stereotype == Stereotype::kTimeSubdivision && span.begin != next) return false;
    next = span.end;
  }
  return stereotype != Stereotype::kTimeSubdivision || next == whole.end;
}

bool fits(Stereotype stereotype, const PlannedTier& tier, const PlannedTier& parent) {
  if (is_symbolic(parent.stereotype) && !is_symbolic(stereotype)) return false;
  if (!std::ranges::is_sorted(tier.entries, {}, &Entry::parent)) return false;
  for (auto first = tier.entries.begin(); first != tier.entries.end();) {
    const auto last = std::find_if(first, tier.entries.end(), [&](const Entry& entry) {
      return entry.parent != first->parent;
    });
    if (!parts_fit(stereotype, parent.entries[first->parent].span, {first, last})) return false;
    first = last;
  }
  return true;
}

/// The stereotype that the track came with, or else the strictest that needs no subdividing.
Stereotype stereotype_for(const PlannedTier& tier, const PlannedTier& parent, Notes& notes) {
  if (const auto given = tier.properties.find("stereotype"); given != tier.properties.end()) {
    const auto* name =
        std::find(kStereotypeNames.begin() + 1, kStereotypeNames.end(), given->second);
    const auto stereotype = static_cast<Stereotype>(name - kStereotypeNames.begin());
    if (name != kStereotypeNames.end() && fits(stereotype, tier, parent)) return stereotype;
    notes.add(
        fmt::format("the tier '{}' no longer keeps the rules of {}", tier.name, given->second));
  }
  for (const Stereotype stereotype : {Stereotype::kSymbolicAssociation, Stereotype::kIncludedIn}) {
    if (fits(stereotype, tier, parent)) return stereotype;
  }
  return Stereotype::kNone;
}

bool is_dependent(const Tier& tier) { return tier.track->made_by.contains("parent"); }

/// Finds each dependent tier's parent, and sets the `parent` of its entries. The events' links
/// decide, since they still hold after a track is renamed.
std::vector<std::optional<size_t>> link(std::span<const Tier> tiers, std::span<PlannedTier> plan) {
  std::vector<std::optional<size_t>> parents(tiers.size());
  if (std::ranges::none_of(tiers, is_dependent)) return parents;

  std::unordered_map<std::string_view, size_t> by_name;
  std::unordered_map<std::string_view, std::pair<size_t, size_t>> by_id;
  for (size_t t = 0; t < tiers.size(); ++t) {
    by_name.emplace(tiers[t].name, t);
    for (size_t i = 0; i < tiers[t].events.size(); ++i)
      by_id.try_emplace(tiers[t].events[i]->id, t, i);
  }
  by_id.erase("");

  const auto parent_of = [&](size_t t) {
    std::optional<size_t> parent;
    const auto named = by_name.find(tiers[t].track->made_by.at("parent"));
    if (named != by_name.end()) parent = named->second;
    for (size_t i = 0; i < tiers[t].events.size(); ++i) {
      const auto found = by_id.find(tiers[t].events[i]->refers_to);
      if (found == by_id.end() || (i > 0 && parent != found->second.first))
        return std::optional<size_t>();
      std::tie(parent, plan[t].entries[i].parent) = found->second;
    }
    return parent;
  };
  for (size_t t = 0; t < tiers.size(); ++t) {
    if (is_dependent(tiers[t])) parents[t] = parent_of(t);
  }
  return parents;
}

PlannedTier planned(const Tier& tier) {
  PlannedTier made{tier.name, tier.track->made_by};
  if (std::ranges::any_of(tier.events, [](const Event* event) { return !event->who.empty(); }))
    made.properties["participant"] = common_who(tier);
  if (tier.track->origin == Origin::kMachine) made.properties.try_emplace("annotator", "kinlens");
  made.entries.reserve(tier.events.size());
  for (const Event* event : tier.events)
    made.entries.push_back({in_milliseconds(event->span), value_of(*event)});
  return made;
}

void note_lost_links(const Tier& tier, Notes& notes) {
  if (is_dependent(tier))
    notes.add(
        fmt::format("the tier '{}' does not fit under its parent and stands alone", tier.name));
  notes.add("links between events were left out",
            std::ranges::count_if(tier.events,
                                  [](const Event* event) { return !event->refers_to.empty(); }));
}

}  // namespace

Interval even_part(Interval whole, size_t index, size_t count) {
  const auto boundary = [&](int64_t place) {
    return whole.begin +
           milliseconds(milliseconds_of(whole.duration()) * place / static_cast<int64_t>(count));
  };
  return {boundary(static_cast<int64_t>(index)), boundary(static_cast<int64_t>(index) + 1)};
}

std::vector<size_t> parents_first(std::span<const std::optional<size_t>> parents) {
  std::vector<size_t> order;
  std::vector<std::vector<size_t>> children(parents.size());
  for (size_t i = 0; i < parents.size(); ++i)
    (parents[i] ? children[*parents[i]] : order).push_back(i);
  for (size_t i = 0; i < order.size(); ++i) {
    const std::vector<size_t>& next = children[order[i]];
    order.insert(order.end(), next.begin(), next.end());
  }
  return order;
}

Plan plan_tiers(const Timeline& timeline, Notes& notes) {
  const std::vector<Tier> tiers =
      tiers_of(timeline, {.overlaps = true, .by_voice = kTracksSplitByWho}, notes);
  Plan plan;
  for (const Tier& tier : tiers) plan.tiers.push_back(planned(tier));

  std::vector<std::optional<size_t>> parents = link(tiers, plan.tiers);
  for (const size_t t : parents_first(parents)) {
    if (!parents[t]) continue;
    plan.tiers[t].parent = *parents[t];
    plan.tiers[t].stereotype = stereotype_for(plan.tiers[t], plan.tiers[*parents[t]], notes);
  }
  for (size_t t = 0; t < tiers.size(); ++t) {
    if (plan.tiers[t].stereotype != Stereotype::kNone) continue;
    parents[t].reset();
    note_lost_links(tiers[t], notes);
  }

  for (DetailTier& detail : details_of(tiers, notes)) {
    if (detail.is_words && is_symbolic(plan.tiers[detail.parent].stereotype)) {
      notes.add("word times were left out", detail.entries.size());
      continue;
    }
    for (Entry& entry : detail.entries) entry.span = in_milliseconds(entry.span);
    parents.emplace_back(detail.parent);
    plan.tiers.push_back(
        {.name = std::move(detail.name),
         .properties = {{"participant", std::string(common_who(tiers[detail.parent]))}},
         .stereotype = detail.is_words ? Stereotype::kIncludedIn : Stereotype::kSymbolicAssociation,
         .parent = detail.parent,
         .entries = std::move(detail.entries)});
  }
  plan.parents_first = parents_first(parents);
  return plan;
}

}  // namespace kinlens::exchange::eaf
