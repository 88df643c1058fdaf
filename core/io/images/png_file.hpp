#pragma once

#include "core/io/images/pixel_colors.hpp"
#include "core/io/images/planes.hpp"

namespace voxloupe::io {

// Values are as stored, with no gamma, and a palette's are its indices.

struct PngHeader {
  PlaneShape shape;
  Palette palette;
};

PngHeader png_header(const Path& path);
void decode_png(const Path& path, const PlaneShape& shape, std::byte* out);

/// Gives the volume its geometry and colours, once it has its voxels.
void finish_png(Reading& reading, const PngHeader& header);

}  // namespace voxloupe::io
