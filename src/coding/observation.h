#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "coding/cover.h"
#include "coding/sources.h"

namespace kinlens::coding {

/// The text of an `unobserved` event in which the picture is usable, but shows no person.
inline constexpr std::string_view kNobodyInView = "nobody is in view";

/// What it takes to notice a behavior. kBody takes a picture with someone in it.
enum class Sense : uint8_t { kEither, kSound, kPicture, kBody };

/// Known for the tracks that kinlens makes.
Sense sense_of(const Track& track);

/// The part of a recording that was coded. By default, all of it.
struct Period {
  std::optional<Time> from;
  std::optional<Time> to;
};

/// The time that all of some sources observed.
class Observation {
 public:
  /// Throws UsageError if the period is empty.
  Observation(std::span<const Source> sources, Period period, std::vector<std::string>& notes);

  Interval span() const { return span_; }
  const Cover& observed(Sense sense) const { return observed_[static_cast<size_t>(sense)]; }

  /// The events that were at least partly observed, in order, without their unobserved ends.
  std::vector<Interval> clipped(std::span<const Interval> events, Sense sense) const;

 private:
  Interval span_;
  std::array<Cover, 4> hidden_;
  std::array<Cover, 4> observed_;
};

}  // namespace kinlens::coding
