#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/timeline.h"
#include "interpret/seen.h"
#include "perceive/crops.h"
#include "perceive/perception.h"

namespace kinlens::pipeline {

/// Each person in each second in which they are in view, in order of time.
struct SecondsInView {
  /// Of the timeline as it is stored, so that the same crops are found in the cache later.
  SecondsInView(const Timeline& timeline,
                const std::function<bool(const interpret::SeenPerson&)>& is_wanted);

  std::vector<interpret::SeenPerson> people;
  std::vector<perceive::BodyInView> bodies;
  std::vector<size_t> owners;  ///< For each of `bodies`, its place in `people`.
};

/// Writes everyone's crops, their features and an index, as docs/faces.md describes, in place of
/// any that the folder of results holds. Throws like Perception::crops.
void write_crops(const Timeline& timeline, const perceive::Perception& perception,
                 const perceive::Request& request, const Path& results,
                 const std::function<void(Time)>& reached);

/// Whether the folder of results holds crops of other boxes, numbers or roles than the timeline's.
bool has_outdated_crops(const Timeline& timeline, const Path& results);

}  // namespace kinlens::pipeline
