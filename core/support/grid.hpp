// Places in a grid of voxels, pixels or bricks, where x changes fastest.
#pragma once

#include <cstddef>

#include "core/support/host_device.hpp"

namespace voxloupe {

VL_KERNEL std::size_t linear_index(glm::ivec3 at, glm::ivec3 size) {
  return (std::size_t(at.z) * size.y + at.y) * size.x + at.x;
}

/// The reverse of linear_index.
inline glm::ivec3 place_of(std::size_t index, glm::ivec3 size) {
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/// Corner `index` of a cell or a box, with x in the lowest bit.
VL_KERNEL glm::ivec3 cell_corner(int index) { return {index & 1, (index >> 1) & 1, index >> 2}; }

VL_KERNEL glm::ivec3 unit_step(int axis) { return {axis == 0, axis == 1, axis == 2}; }

}  // namespace voxloupe
