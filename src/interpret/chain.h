#pragma once

#include <span>

#include "interpret/appearances.h"

namespace kinlens::interpret {

/// A leg that ends in a sighting.
struct Arrival {
  const signal::Leg& leg;
  const signal::Sighting& sighting;
  /// Over this and the next few sightings, as far as they are clear of others.
  signal::Look look;
  float size = 0;
};

/// Note [Identities are settled in the clear]
/// Where people overlap, their boxes merge and their colors mix, and tracking may well swap them.
/// So a chain remembers its person as they last stood clear, learns nothing in a crowd, and is
/// matched anew when it comes out of one, against what the next seconds show.
///
/// An appearance that may still go on.
class Chain {
 public:
  Time last_seen() const { return last_seen_; }

  /// Whether the leg starts at its last sighting.
  bool is_start_of(const signal::Leg& leg) const;

  /// Whether it is missed at that time, and may be behind the box.
  bool may_hide_in(cv::Rect2f box, Time time) const;

  /// Positive if the arrival may be this person, and the greater the likelier.
  float gain_of(const Arrival& arrival, bool is_same_shot) const;

  /// With some of the leg's moments.
  void extend(const signal::Leg& leg, std::span<const signal::BodyMoment> moments);
  void see(const signal::Sighting& sighting, Time time, bool is_clear);

  bool is_person() const;
  Appearance take() &&;

 private:
  bool is_over_by(Time time, bool is_same_shot) const;
  float lengths_off_course(cv::Rect2f from, Time since, cv::Rect2f to, Time time) const;

  Appearance appearance_;
  signal::Sighting last_;
  Time last_seen_{};
  int sightings_ = 0;
  int sure_sightings_ = 0;
  double score_sum_ = 0;

  /// As it was last clear of others.
  std::optional<Time> clear_at_;
  cv::Rect2f clear_box_;
  float size_ = 0;
  cv::Point2f velocity_;  ///< A second.
};

}  // namespace kinlens::interpret
