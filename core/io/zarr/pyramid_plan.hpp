// The levels and chunks that a volume is written in.
#pragma once

#include "core/volume/reduced.hpp"

namespace voxloupe::io::zarr {

struct PlannedLevel {
  Reduction reduction;  // of the level before; for the first, of the volume, by 1
  glm::ivec3 chunk;
  glm::dmat4 ome_from_voxel;
};

/// The finest first. Labels are picked, and other values averaged.
std::vector<PlannedLevel> plan_pyramid(const Volume& volume);

}  // namespace voxloupe::io::zarr
