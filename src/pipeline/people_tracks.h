#pragma once

#include <span>
#include <vector>

#include "core/corrections.h"
#include "core/timeline.h"
#include "interpret/repetitive_movement.h"
#include "perceive/perception.h"

namespace kinlens::pipeline {

/// Puts `people` and, if movement was perceived now or is in the timeline from before, the tracks
/// of each person's movement. Returns the events for the time in which nobody is in view.
std::vector<Event> put_people_tracks(const perceive::Finding& people, bool has_movement,
                                     std::span<const Event> unseen, const Corrections& corrections,
                                     const interpret::RhythmOptions& rhythm, Timeline& timeline);

}  // namespace kinlens::pipeline
