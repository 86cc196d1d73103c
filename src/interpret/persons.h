#pragma once

#include <span>
#include <vector>

#include "interpret/stances.h"

namespace kinlens::interpret {

/// An appearance, and whose it is.
struct Presence {
  Appearance appearance;
  std::vector<Stance> stances;
  size_t person = 0;  ///< From 0, in the order of first appearance.
};

/// Gives appearances with like clothes and size to one person, unless they overlap in time. They
/// keep their order, which must be that of their starts.
std::vector<Presence> presences_of(std::vector<Appearance> appearances, const Views& views);

/// The seconds that each person is in view.
std::vector<double> seconds_of_persons(std::span<const Presence> presences);

struct Member {
  size_t presence;
  size_t person;
  const Stance* stance;
};

/// Who is in view for most of each step, up to the last in which anyone is. It points into
/// `presences`.
using Company = std::vector<std::vector<Member>>;
Company company_of(std::span<const Presence> presences);

/// The median of `stature_of`.
float usual_stature(std::span<const Stance> stances);

}  // namespace kinlens::interpret
