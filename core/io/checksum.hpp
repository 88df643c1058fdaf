#pragma once

#include <string>

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// The CRC-64/XZ of a frame's stored values in the order of memory, as 16 hexadecimal digits. Of a large frame, only
/// the rows of sample_of count.
std::string voxel_checksum(const Volume& volume, int frame, const Progress& progress = {});

}  // namespace voxloupe
