#include <algorithm>

#include "exchange/details.h"
#include "exchange/printing.h"
#include "exchange/textgrid.h"
#include "exchange/tiers.h"
#include "exchange/time_text.h"

namespace kinlens::exchange {
namespace {

struct GridTier {
  std::string name;
  bool of_points = false;
  std::vector<Entry> entries;
};

GridTier grid_tier(const Tier& tier, Notes& notes) {
  GridTier made{tier.name};
  if (tier.events.empty()) {
    const auto kind = tier.track->made_by.find("class");
    made.of_points = kind != tier.track->made_by.end() && kind->second == "TextTier";
  } else {
    made.of_points = tier.events.front()->span.duration() == Time();
  }
  const std::string_view who = common_who(tier);
  for (const Event* event : tier.events) {
    const std::string_view value =
        made.of_points ? value_of(*event) : visible_value(*event, tier.track->name, notes);
    made.entries.push_back({event->span, value});
    if (!who.empty() && who != tier.track->name && who != value &&
        !tier.name.starts_with(fmt::format("{}@{}", tier.track->name, who)))
      notes.add("who did an event was left out");
  }
  return made;
}

/// Each tier is followed by its details.
std::vector<GridTier> grid_tiers(const Timeline& timeline, Notes& notes) {
  const std::vector<Tier> tiers =
      tiers_of(timeline,
               {.overlaps = true, .points_from_spans = true, .by_voice = kTracksSplitByWho}, notes);
  std::vector<DetailTier> details = details_of(tiers, notes);
  std::vector<GridTier> grid;
  auto detail = details.begin();
  for (size_t t = 0; t < tiers.size(); ++t) {
    const bool of_points = grid.emplace_back(grid_tier(tiers[t], notes)).of_points;
    for (; detail != details.end() && detail->parent == t; ++detail)
      grid.push_back({std::move(detail->name), of_points, std::move(detail->entries)});
  }
  if (grid.empty()) grid.push_back({"events"});  // Praat has no grid without a tier.
  return grid;
}

/// An interval tier covers the whole grid, with empty intervals where nothing happens.
std::vector<Entry> with_gaps(std::span<const Entry> entries, Interval whole) {
  std::vector<Entry> all;
  all.reserve(2 * entries.size() + 1);
  for (const Entry& entry : entries) {
    if (whole.begin < entry.span.begin) all.push_back({{whole.begin, entry.span.begin}});
    all.push_back(entry);
    whole.begin = entry.span.end;
  }
  if (whole.begin < whole.end) all.push_back({whole});
  return all;
}

/// Ends the line.
void append_quoted(std::string& grid, std::string_view text, Notes& notes) {
  grid += '"';
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') grid += '"';
    if (text[i] == '\r') notes.add("carriage returns became line breaks");
    if (text.substr(i, 2) != "\r\n") grid += text[i] == '\r' ? '\n' : text[i];
  }
  grid += "\"\n";
}

void append_tier(std::string& grid, const GridTier& tier, Interval whole, Notes& notes) {
  const std::vector<Entry> entries = tier.of_points ? tier.entries : with_gaps(tier.entries, whole);
  print(grid,
        "        class = \"{}\"\n        name = ", tier.of_points ? "TextTier" : "IntervalTier");
  append_quoted(grid, tier.name, notes);
  print(grid, "        xmin = {}\n        xmax = {}\n        {}: size = {}\n",
        seconds_text(whole.begin), seconds_text(whole.end), tier.of_points ? "points" : "intervals",
        entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const Interval span = entries[i].span;
    if (tier.of_points) {
      print(grid, "        points [{}]:\n            number = {}\n            mark = ", i + 1,
            seconds_text(span.begin));
    } else {
      print(grid,
            "        intervals [{}]:\n            xmin = {}\n            xmax = {}\n"
            "            text = ",
            i + 1, seconds_text(span.begin), seconds_text(span.end));
    }
    append_quoted(grid, entries[i].value, notes);
  }
}

}  // namespace

std::string write_textgrid(std::span<const Coded> sessions, Notes& notes) {
  const Timeline& timeline = sessions.front().timeline;
  note_unheld(timeline,
              {.label_beside_text = true,
               .who = true,
               .words = true,
               .track_names = true,
               .empty_tracks = true,
               .all_attributes = true},
              notes);
  const std::vector<GridTier> tiers = grid_tiers(timeline, notes);

  Interval whole{{}, timeline.recording.duration};
  size_t entries = 0;
  for (const GridTier& tier : tiers) {
    if (tier.entries.empty()) continue;
    whole = {std::min(whole.begin, tier.entries.front().span.begin),
             std::max(whole.end, tier.entries.back().span.end)};
    entries += tier.entries.size();
  }
  if (whole.begin == whole.end) whole.end += std::chrono::seconds(1);  // Praat needs a duration.

  constexpr size_t kBytesPerEntry = 300;
  std::string grid;
  grid.reserve(entries * kBytesPerEntry);
  print(grid,
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n"
        "xmin = {}\nxmax = {}\ntiers? <exists>\nsize = {}\nitem []:\n",
        seconds_text(whole.begin), seconds_text(whole.end), tiers.size());
  for (size_t t = 0; t < tiers.size(); ++t) {
    print(grid, "    item [{}]:\n", t + 1);
    append_tier(grid, tiers[t], whole, notes);
  }
  return grid;
}

}  // namespace kinlens::exchange
