#pragma once

#include <string>

#include "core/matrix.h"

namespace kinlens::formats {

/// What precedes the rows in a NumPy .npy file of 32-bit floats. Its length is the same for any
/// shape.
std::string npy_header(size_t rows, size_t columns);

/// The bytes of a whole such file.
std::string npy_bytes(const Matrix& matrix);

}  // namespace kinlens::formats
