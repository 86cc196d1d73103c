#pragma once

#include <optional>
#include <vector>

#include "core/matrix.h"

namespace kinlens::signal {

/// For each row its own column or none, so that the sum of their gains is greatest. A pair whose
/// gain is not positive is never made. The time is cubic in the larger side.
std::vector<std::optional<size_t>> best_pairs(const Matrix& gains);

}  // namespace kinlens::signal
