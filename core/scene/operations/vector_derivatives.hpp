#pragma once

#include "core/scene/operations/kind.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {

/// Column i is the change of channels 0, 1 and 2 for each world unit along the grid's axis i, by central differences.
/// At a face that clamps they are one-sided, so that a linear field is exact there too.
template <class Voxel>
VL_KERNEL glm::mat3 vector_slopes(const Voxel& voxel) {
  const glm::mat3 steps = glm::inverse(voxel.voxel_from_world);
  glm::mat3 slopes(0);
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const glm::ivec3 step = unit_step(axis);
    const int span = voxel.span(axis);
    if (span > 0) slopes[axis] = glm::vec3(voxel.at(step) - voxel.at(-step)) / (float(span) * glm::length(steps[axis]));
  }
  return slopes;
}

struct Divergence {
  static constexpr About kAbout{.name = "divergence",
                                .button = "Divergence",
                                .title = "Divergence",
                                .tip = "The divergence of channels 0, 1 and 2, for each world unit",
                                .reads_past_edges = true,
                                .measures = true,
                                .vector_result = 1};

  template <class Voxel>
  VL_KERNEL glm::vec4 value(const Voxel& voxel) const {
    const glm::mat3 by = vector_slopes(voxel);
    return {by[0].x + by[1].y + by[2].z, 0, 0, 0};
  }
};

/// Its components are along the grid's axes too.
struct Curl {
  static constexpr About kAbout{.name = "curl",
                                .button = "Curl",
                                .title = "Curl",
                                .tip = "The curl of channels 0, 1 and 2, for each world unit",
                                .reads_past_edges = true,
                                .measures = true,
                                .vector_result = 3};

  template <class Voxel>
  VL_KERNEL glm::vec4 value(const Voxel& voxel) const {
    const glm::mat3 by = vector_slopes(voxel);
    return {by[1].z - by[2].y, by[2].x - by[0].z, by[0].y - by[1].x, 0};
  }
};

}  // namespace voxloupe
