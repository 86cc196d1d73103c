#include "pipeline/child_choice.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>

#include "core/corrections.h"
#include "core/error.h"
#include "core/rounding.h"
#include "exchange/pieces.h"
#include "formats/text.h"
#include "interpret/people_track.h"
#include "interpret/seen.h"
#include "signal/boxes.h"

namespace kinlens::pipeline {
namespace {

using interpret::SeenPerson;

/// One mark would do, but a later version may lose the person at that moment, or split them.
constexpr int kMarksEach = 5;
constexpr int kTriesEach = 21;  // For one mark.
constexpr size_t kMostListed = 12;

struct Try {
  Box box;
  float overlap = 0;
};

cv::Rect2f rect_of(const Box& box) { return cv::Rect2d(box.x, box.y, box.width, box.height); }

/// At a share, below 1, of the person's time in view. In whole milliseconds, for whoever reads it.
std::optional<Box> box_along(const SeenPerson& person, double share) {
  Time left = from_seconds(to_seconds(person.in_view()) * share);
  for (const Event* event : person.appearances) {
    if (left < event->span.duration()) {
      return interpret::box_at(
          *event, event->span.begin + std::chrono::floor<std::chrono::milliseconds>(left));
    }
    left -= event->span.duration();
  }
  return std::nullopt;
}

float overlap_with_others(const Box& box, const SeenPerson& person,
                          std::span<const SeenPerson> people) {
  float most = 0;
  for (const SeenPerson& other : people) {
    if (&other == &person) continue;
    for (const Event* event : other.appearances) {
      if (!event->span.contains(box.time)) continue;
      if (const auto theirs = interpret::box_at(*event, box.time))
        most = std::max(most, signal::overlap(rect_of(box), rect_of(*theirs)));
    }
  }
  return most;
}

void add_marks(const SeenPerson& person, std::span<const SeenPerson> people,
               std::vector<Box>& marks) {
  std::vector<Try> best;  // Of each equal part of the time in view.
  for (int part = 0; part < kMarksEach; ++part) {
    std::optional<Try> clearest;
    for (int attempt = 0; attempt < kTriesEach && (!clearest || clearest->overlap > 0); ++attempt) {
      // From the middle outward: people are half hidden as they come and go.
      const int steps = attempt % 2 == 0 ? attempt / 2 : -(attempt + 1) / 2;
      const double along = part + 0.5 + static_cast<double>(steps) / kTriesEach;
      const std::optional<Box> box = box_along(person, along / kMarksEach);
      if (!box || rect_of(*box).empty()) continue;
      const float overlap = overlap_with_others(*box, person, people);
      if (!clearest || overlap < clearest->overlap) clearest = Try{*box, overlap};
    }
    if (clearest) best.push_back(*clearest);
  }
  if (best.empty()) return;
  const float least = std::ranges::min(best, {}, &Try::overlap).overlap;
  for (auto [box, overlap] : best) {
    if (overlap > least) continue;
    for (double* share : {&box.x, &box.y, &box.width, &box.height}) *share = rounded(*share, 4);
    marks.push_back(box);
  }
}

[[noreturn]] void refuse_unknown(const std::string& who, std::vector<SeenPerson> people,
                                 const Timeline& seen) {
  const std::string& name = seen.recording.name;
  if (!seen.recording.width)
    throw UsageError("--child: {} has no picture; name the child's voice with --voice", name);
  if (seen.find(interpret::kPeopleTrack) == nullptr) {
    throw UsageError(
        "--child: nobody in {} is numbered yet; analyze it into this folder without --child, and "
        "find the child's number in the report",
        name);
  }
  if (people.empty())
    throw UsageError("--child: nobody was seen in {}, so there is no {} to choose", name, who);

  std::ranges::stable_sort(people, std::greater(), &SeenPerson::in_view);
  std::vector<std::string> listed;
  for (const SeenPerson& person : std::span(people).first(std::min(people.size(), kMostListed)))
    listed.push_back(fmt::format("{} ({} in view)", person.who, clock_text(person.in_view())));
  if (people.size() > kMostListed)
    listed.push_back(fmt::format("or {} more in the report", people.size() - kMostListed));
  throw UsageError("--child: {} has no {}; choose from {}", name, who, fmt::join(listed, ", "));
}

}  // namespace

ChildChoice ChildChoice::parse(std::string_view text) {
  const std::string words = formats::folded(formats::trimmed(text));
  if (words == "guess") return {};
  ChildChoice choice{std::vector<std::string>()};
  if (words == "none") return choice;

  const auto refusal = [&] {
    return UsageError(
        "--child: '{}' is not a person's number; write it as person-2, person-2,person-5, none or "
        "guess{}",
        text, words.starts_with("voice") ? ", or name a voice with --voice" : "");
  };
  static const std::regex kPerson("(?:person[-_ ]?)?0*([0-9]+)");
  constexpr size_t kLongest = 32;  // The matcher recurses for each letter.
  for (const std::string_view piece : exchange::pieces_of(words, ',')) {
    const std::string word(formats::trimmed(piece));
    std::smatch match;
    if (word.size() > kLongest || !std::regex_match(word, match, kPerson)) throw refusal();
    choice.people->push_back("person-" + match.str(1));
  }
  if (choice.people->empty()) throw refusal();
  return choice;
}

std::optional<std::vector<Box>> child_marks(const ChildChoice& choice, const Timeline& seen) {
  if (!choice.people) return std::nullopt;
  const std::vector<SeenPerson> people = interpret::seen_people(seen);
  std::vector<Box> marks;
  for (const std::string& who : std::set(choice.people->begin(), choice.people->end())) {
    const auto person = std::ranges::find(people, who, &SeenPerson::who);
    if (person == people.end()) refuse_unknown(who, people, seen);
    const size_t earlier = marks.size();
    add_marks(*person, people, marks);
    if (marks.size() == earlier) {
      throw UsageError("--child: the timeline of {} has no boxes of {}; analyze it again first",
                       seen.recording.name, who);
    }
  }
  std::ranges::stable_sort(marks, {}, &Box::time);
  return marks;
}

bool has_lost_child(const std::optional<std::vector<Box>>& marks, const Timeline& timeline) {
  return marks && !marks->empty() &&
         std::ranges::count(interpret::seen_people(timeline), std::string_view(kChild),
                            &SeenPerson::role) == 0;
}

}  // namespace kinlens::pipeline
