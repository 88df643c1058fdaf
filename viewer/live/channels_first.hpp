#pragma once

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Where a pushed volume has the shape of a PyTorch tensor that was taken by the default rule, the axes that it more
/// likely has: "czyx" or "tczyx". Otherwise empty.
std::string likelier_axes(const VoxelLayout& layout, int frames);

/// The same values with those axes, in host memory.
Volume with_channels_first(Volume volume, const Progress& progress);

}  // namespace voxloupe
