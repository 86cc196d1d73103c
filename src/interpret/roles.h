#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/corrections.h"
#include "interpret/persons.h"

namespace kinlens::interpret {

struct Role {
  std::string_view label = kUnknown;
  std::optional<double> score;  ///< Of a guess. It ranks guesses, and is no probability.
  std::string_view reason;
};

/// For each person. The child is whoever is clearly smaller than those beside them, or else than
/// the others, or else the one seen longest.
std::vector<Role> guessed_roles(std::span<const Presence> presences, const Company& company);

/// For each person. Those in the boxes are the child, and the others are unknown unless they are
/// clearly larger.
std::vector<Role> marked_roles(std::span<const Presence> presences, const Company& company,
                               std::span<const Box> child);

}  // namespace kinlens::interpret
