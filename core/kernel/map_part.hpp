#pragma once

#include "core/support/grid.hpp"

namespace voxloupe {

/// The cells that a job's extent stands for: all of a texture's map, or some slots of an atlas's map, stacked along z.
struct MapPart {
  glm::ivec3 count;         // of the whole map
  const glm::ivec3* slots;  // the first cell of each; null for all of the map
  glm::ivec3 slot_size;

  VL_KERNEL glm::ivec3 cell(glm::ivec3 at) const {
    return slots == nullptr ? at : slots[at.z / slot_size.z] + glm::ivec3(at.x, at.y, at.z % slot_size.z);
  }
  VL_KERNEL std::size_t index(glm::ivec3 at) const { return linear_index(cell(at), count); }
};

}  // namespace voxloupe
