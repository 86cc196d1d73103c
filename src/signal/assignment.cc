#include "signal/assignment.h"

#include <algorithm>
#include <limits>

namespace kinlens::signal {

// Kuhn's method by shortest paths, on a square of costs in which a cost of 0 means no pair.
std::vector<std::optional<size_t>> best_pairs(const Matrix& gains) {
  const size_t size = std::max(gains.rows(), gains.columns());
  const auto cost = [&](size_t row, size_t column) {
    const bool exists = row < gains.rows() && column < gains.columns();
    return exists ? -std::max(0.0, static_cast<double>(gains.row(row)[column])) : 0.0;
  };
  const size_t none = size;  // Also the column at which each path starts.
  std::vector<size_t> row_in(size + 1, none);
  std::vector<double> row_price(size);
  std::vector<double> column_price(size + 1);

  for (size_t added = 0; added < gains.rows(); ++added) {
    std::vector<double> distance(size + 1, std::numeric_limits<double>::infinity());
    std::vector<size_t> before(size + 1, none);
    std::vector<bool> reached(size + 1);
    size_t at = none;
    row_in[at] = added;
    while (row_in[at] != none) {
      reached[at] = true;
      const size_t row = row_in[at];
      size_t nearest = none;
      for (size_t column = 0; column < size; ++column) {
        if (reached[column]) continue;
        const double through = cost(row, column) - row_price[row] - column_price[column];
        if (through < distance[column]) {
          distance[column] = through;
          before[column] = at;
        }
        if (nearest == none || distance[column] < distance[nearest]) nearest = column;
      }
      const double step = distance[nearest];
      for (size_t column = 0; column <= size; ++column) {
        if (reached[column]) {
          row_price[row_in[column]] += step;
          column_price[column] -= step;
        } else {
          distance[column] -= step;
        }
      }
      at = nearest;
    }
    for (; at != none; at = before[at]) row_in[at] = row_in[before[at]];
  }

  std::vector<std::optional<size_t>> pairs(gains.rows());
  for (size_t column = 0; column < size; ++column) {
    if (cost(row_in[column], column) < 0) pairs[row_in[column]] = column;
  }
  return pairs;
}

}  // namespace kinlens::signal
