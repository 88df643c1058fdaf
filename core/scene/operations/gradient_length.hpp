#pragma once

#include "core/scene/operations/kind.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {

/// For each world unit, by central differences.
struct GradientLength {
  static constexpr About kAbout{.name = "gradient",
                                .button = "Gradient",
                                .title = "Gradient length",
                                .tip = "The gradient's length for each world unit",
                                .reads_past_edges = true,
                                .measures = true};

  template <class Voxel>
  VL_KERNEL glm::vec4 value(const Voxel& voxel) const {
    glm::vec4 slopes[3];
    VL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const glm::ivec3 step = unit_step(axis);
      slopes[axis] = (voxel.at(step) - voxel.at(-step)) * 0.5F;
    }
    glm::vec4 lengths(0);
    VL_UNROLL
    for (int c = 0; c < 4; ++c) {
      if (c == voxel.field.channels) break;
      const glm::vec3 gradient = glm::vec3(slopes[0][c], slopes[1][c], slopes[2][c]) * voxel.voxel_from_world;
      lengths[c] = float(glm::length(glm::dvec3(gradient)));  // in double, where the squares cannot overflow
    }
    return lengths;
  }
};

}  // namespace voxloupe
