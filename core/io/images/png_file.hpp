#pragma once

#include "core/io/images/planes.hpp"

namespace voxloupe::io {

// Values are as stored, with no gamma. A palette is applied, and gives one channel if it holds only greys.

PlaneShape png_shape(const Path& path);
void decode_png(const Path& path, const PlaneShape& shape, std::byte* out);

}  // namespace voxloupe::io
