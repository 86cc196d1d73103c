#include "formats/npy.h"

#include <fmt/format.h>

#include <bit>

namespace kinlens::formats {

std::string npy_header(size_t rows, size_t columns) {
  static_assert(std::endian::native == std::endian::little);
  // The magic, the version, the length of the description, and the description: 128 bytes in all.
  constexpr char kDescriptionBytes = 118;
  const std::string description =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {})}}", rows, columns);
  return fmt::format("\x93NUMPY\x01{0}{1}{0}{2:{3}}\n", '\0', kDescriptionBytes, description,
                     kDescriptionBytes - 1);
}

std::string npy_bytes(const Matrix& matrix) {
  return npy_header(matrix.rows(), matrix.columns())
      .append(reinterpret_cast<const char*>(matrix.values().data()), matrix.values().size_bytes());
}

}  // namespace kinlens::formats
