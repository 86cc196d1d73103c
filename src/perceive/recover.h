#pragma once

#include <optional>
#include <span>
#include <vector>

#include "perceive/follow.h"

namespace kinlens::perceive {

/// Note [The lost are looked for]
/// The detector often misses someone who lies on the floor or is far away, and finds them once the
/// picture is turned or enlarged. Doing so everywhere would multiply the work, and find people in
/// coats and cushions. So it is done only where someone vanished in the middle of the room or
/// something unknown moves, and for as long as it keeps finding them.
///
/// Gives what `follow` finds in the frames with that help, or nothing if there is none to give.
/// `found` is what it found without, and `earlier` holds at least the legs of the 2 s before.
std::optional<signal::Sightings> with_the_lost(std::span<const WatchedFrame> frames, bool continues,
                                               const signal::Sightings& found,
                                               std::span<const signal::Leg> earlier);

}  // namespace kinlens::perceive
