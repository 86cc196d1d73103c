#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "signal/quantile.h"

namespace kinlens::interpret {

struct Measure {
  std::string name;  ///< Its column in summary.csv, speakers.csv or people.csv.
  std::string_view title;
  std::string_view unit;
  std::string_view description;
  std::optional<double> value;  ///< Empty if it was not measured, or nothing was observed.
  bool is_headline = true;      ///< Whether the report shows it.
};

inline std::optional<double> number(size_t count, bool is_measured = true) {
  return is_measured ? std::optional(static_cast<double>(count)) : std::nullopt;
}

/// Empty if either is, or if there is nothing to divide by.
inline std::optional<double> ratio(std::optional<double> part, std::optional<double> whole) {
  return part && whole && *whole > 0 ? std::optional(*part / *whole) : std::nullopt;
}

/// Interpolates between neighbors, as NumPy and R do by default. Empty without values.
inline std::optional<double> quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return std::nullopt;
  return signal::quantile(std::move(values), share);
}

inline void clear(std::vector<Measure>& measures) {
  for (Measure& measure : measures) measure.value.reset();
}

}  // namespace kinlens::interpret
