#include "interpret/measures.h"

#include <algorithm>
#include <numeric>

#include "interpret/people_track.h"
#include "interpret/seen.h"
#include "interpret/unobserved.h"
#include "signal/quantile.h"

namespace kinlens::interpret {
namespace {

using Value = std::optional<double>;

std::vector<float> known_values(const Timeline& timeline, std::string_view name) {
  std::vector<float> known;
  const Track* track = timeline.find(name);
  if (track == nullptr || !track->series) return known;
  for (const std::optional<float>& value : track->series->values) {
    if (value) known.push_back(*value);
  }
  return known;
}

Value mean_of(const std::vector<float>& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Value median_of(std::vector<float> values) {
  if (values.empty()) return std::nullopt;
  return signal::median(std::move(values));
}

struct SpeechTotals {
  Value seconds, share, utterances, words, words_per_minute;
};

SpeechTotals totals_of(const Track* speech, double seconds_heard) {
  if (speech == nullptr || seconds_heard == 0) return {};
  std::vector<Interval> spans;
  double words = 0;
  for (const Event& event : speech->events) {
    spans.push_back(event.span);
    words += static_cast<double>(event.words.size());
  }
  const double seconds = to_seconds(covered(std::move(spans)));
  return {seconds, std::min(1.0, seconds / seconds_heard), speech->events.size(), words,
          60 * words / seconds_heard};
}

}  // namespace

std::vector<Measure> measures_of(const Timeline& timeline) {
  const double heard = to_seconds(usable_time(timeline, kSound).total());
  const double seen = to_seconds(usable_time(timeline, kPicture).total());
  const bool was_watched = seen == 0 || timeline.find("motion") != nullptr ||
                           timeline.find("scene") != nullptr ||
                           timeline.find(kPeopleTrack) != nullptr;
  const SpeechTotals speech = totals_of(timeline.find("speech"), heard);
  return {
      {"duration_seconds", "Length", "seconds", "The length of the recording.",
       to_seconds(timeline.recording.duration), false},
      {"sound_observed_seconds", "Sound observed", "seconds", "The time with usable sound.", heard,
       false},
      {"picture_observed_seconds", "Picture observed", "seconds", "The time with a usable picture.",
       was_watched ? Value(seen) : std::nullopt, false},
      {"speech_seconds", "Speech", "seconds", "The time within utterances, of all speakers.",
       speech.seconds},
      {"speech_share", "Share with speech", "share",
       "Speech, as a share of the time with usable sound.", speech.share},
      {"utterances", "Utterances", "count", "Stretches of speech between pauses, of all speakers.",
       speech.utterances},
      {"words", "Words", "count", "The words in the transcript, of all speakers.", speech.words},
      {"words_per_minute", "Word rate", "per_minute", "Words for each minute with usable sound.",
       speech.words_per_minute},
      {"mean_motion", "Mean motion", "heights_per_second",
       "The mean speed of the picture's content, without the camera's own motion. It depends on "
       "how large people appear, so compare only recordings that are framed alike.",
       mean_of(known_values(timeline, "motion"))},
      {"median_loudness_dbfs", "Median loudness", "dBFS",
       "The median level of the sound. It depends on the microphone and its distance.",
       median_of(known_values(timeline, "loudness"))},
  };
}

}  // namespace kinlens::interpret
