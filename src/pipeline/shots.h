#pragma once

#include <map>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/timeline.h"
#include "interpret/moments.h"
#include "interpret/seen.h"

namespace kinlens::pipeline {

/// What a thumbnail is to show.
struct Shot {
  Interval span;  ///< Any picture within it will do.
  cv::Size size;
  cv::Size video;
  const Event* around = nullptr;  ///< A person's appearance. Null for the whole picture.

  /// Of the thumbnail's shape and within the picture, in shares of that.
  cv::Rect2f part_at(Time time) const;
};

/// Chooses the times and crops of a report's thumbnails. It and its shots point into the timeline,
/// which must have a picture's size.
class Shots {
 public:
  /// With more, the rest are found by seeking to them.
  static constexpr size_t kMostPortraits = 12;

  explicit Shots(const Timeline& timeline);

  /// Around whoever it is of, if they are in view. Empty if there is no usable picture.
  std::optional<Shot> of(const interpret::Moment& moment) const;

  /// By `who`: the child, and then those who are seen most, each when least hidden by others.
  std::map<std::string, Shot> of_people() const;

  /// The empty room if a steady camera saw it. Empty if nobody was seen.
  std::optional<Shot> of_room() const;

 private:
  Shot whole(Interval span, int longer_side) const;
  Shot around(const Event& appearance, Interval span, cv::Size size) const;
  const Event* subject_of(const interpret::Cue& cue, Time time) const;
  Interval clearest_part(const Event& appearance) const;

  const Timeline& timeline_;
  cv::Size video_;
  coding::Cover usable_;
  std::vector<interpret::SeenPerson> people_;  ///< The child first, and then by their time in view.
};

}  // namespace kinlens::pipeline
