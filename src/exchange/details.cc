#include "exchange/details.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "formats/text.h"

namespace kinlens::exchange {
namespace {

void add_words(const Event& event, size_t place, std::vector<Entry>& entries, Notes& notes) {
  Interval room = event.span;
  for (const Word& word : event.words) {
    const Interval span = word.span.clamped_to(room);
    if (span.begin == span.end || word.text.empty()) {
      notes.add("word times without a text or a duration of their own were left out");
      continue;
    }
    if (span != word.span) notes.add("word times were cut to fit their event and each other");
    if (word.score) notes.add("scores of words were left out");
    entries.push_back({span, word.text, place});
    room.begin = span.end;
  }
}

}  // namespace

std::string_view common_who(const Tier& tier) {
  if (tier.events.empty()) return {};
  const std::string& who = tier.events.front()->who;
  const bool is_common =
      std::ranges::all_of(tier.events, [&](const Event* event) { return event->who == who; });
  return is_common ? who : std::string_view();
}

std::vector<DetailTier> details_of(std::span<const Tier> tiers, Notes& notes) {
  std::set<std::string> names;
  for (const Tier& tier : tiers) names.insert(tier.name);

  std::vector<DetailTier> details;
  for (size_t parent = 0; parent < tiers.size(); ++parent) {
    const Tier& tier = tiers[parent];
    const bool who_varies = common_who(tier).empty();
    std::vector<Entry> labels;
    std::vector<Entry> who;
    std::vector<Entry> words;
    std::map<std::string_view, std::vector<Entry>> attributes;
    for (size_t place = 0; place < tier.events.size(); ++place) {
      const Event& event = *tier.events[place];
      if (!event.label.empty() && event.label != value_of(event))
        labels.push_back({event.span, event.label, place});
      if (who_varies && !event.who.empty()) who.push_back({event.span, event.who, place});
      if (has_only_sums(*tier.track)) {
        if (!event.attributes.empty()) notes.add(kSumsLeftOut);
      } else {
        for (const auto& [name, value] : event.attributes)
          attributes[name].push_back({event.span, value, place});
      }
      add_words(event, place, words, notes);
    }

    const auto add = [&](std::string_view field, std::vector<Entry>& entries, bool is_words) {
      if (entries.empty()) return;
      std::string name = fmt::format("{}@{}", field, tier.name);
      for (int number = 2; !names.insert(name).second; ++number)
        name = fmt::format("{}@{} ({})", field, tier.name, number);
      details.push_back({std::move(name), parent, is_words, std::move(entries)});
    };
    add("label", labels, false);
    add("who", who, false);
    for (auto& [name, entries] : attributes) add(name, entries, false);
    add("words", words, true);
  }
  return details;
}

std::string_view visible_value(const Event& event, std::string_view tier_name, Notes& notes) {
  if (!formats::trimmed(value_of(event)).empty()) return value_of(event);
  notes.add("events without a value were given the name of who did them or of their track");
  if (!formats::trimmed(event.who).empty()) return event.who;
  return formats::trimmed(tier_name).empty() ? "unnamed" : tier_name;
}

}  // namespace kinlens::exchange
