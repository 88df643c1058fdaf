// Chunked arrays whose values are changed as they are read.
#pragma once

#include <functional>

#include "core/io/chunks/chunked_array.hpp"

namespace voxloupe::io {

/// Changes the values of a row along an array's fastest axis, which starts at `first`, fastest first.
using RowChange = std::function<void(const std::vector<std::int64_t>& first, std::span<double> row)>;

/// An array of floats that are wide enough for the values of `array`, after `change`.
ChunkedArray converted(ChunkedArray array, RowChange change);

}  // namespace voxloupe::io
