#pragma once

#include <vector>

#include "core/timeline.h"
#include "interpret/measure.h"
#include "interpret/seen.h"

namespace kinlens::interpret {

struct PersonMeasures {
  SeenPerson person;
  std::vector<Measure> measures;  ///< Those of `person_columns`, with values.
};

/// docs/measures.md defines them. Apart from `people`, each list always has the same measures in
/// the same order.
struct PeopleMeasures {
  std::vector<PersonMeasures> people;
  std::vector<Measure> together;  ///< Of everyone in view.
  std::vector<Measure> child;     ///< All who are the child pooled, such as "child_away_share".
};

/// The result points into the timeline.
PeopleMeasures people_measures_of(const Timeline& timeline);

/// The measures that a person has, without values.
std::vector<Measure> person_columns();

}  // namespace kinlens::interpret
