#pragma once

#include <vector>

#include "coding/cover.h"
#include "interpret/views.h"
#include "signal/sightings.h"

namespace kinlens::interpret {

/// One person's unbroken time in view. Places are in picture heights.
struct Appearance {
  /// In order. There are holes where the person was hidden for a moment.
  std::vector<signal::BodyMoment> moments;
  signal::Look look;
  float aspect = 1;  ///< The picture's width.
  int face_looks = 0;
  int faces_found = 0;

  /// Until the last picture gives way to the next.
  Interval span() const;

  /// Between moments it is interpolated, and outside them it is the nearest one's.
  cv::Rect2f box_at(Time time) const;
};

/// Whether it moves at all, as a doll, a portrait or a coat does not.
bool shows_life(const Appearance& appearance);

/// Chains the legs, through crossings and short occlusions, and drops what is likely no person. See
/// Note [People are followed in legs]. The result is in order of its starts, and nothing in it
/// bridges `unseen` time.
std::vector<Appearance> appearances_of(std::vector<signal::Leg> legs, const Views& views,
                                       const coding::Cover& unseen);

}  // namespace kinlens::interpret
