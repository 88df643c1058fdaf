#pragma once

// Field operations that work voxel by voxel, from one texture into another.

#include "core/kernel/field.hpp"

namespace voxloupe {

struct VoxelJob {
  glm::ivec3 extent;
  Field field;
  TextureView out;

  template <class Unit>
  VL_KERNEL glm::vec4 real_at(glm::ivec3 at) const {
    return real_values(field, addressed_texel<Unit>(field, at));
  }
};

/// Makes one value of each voxel's channels.
struct ReduceJob : VoxelJob {
  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    Unit::store(out, at, shown_values(field, Unit::template texel<glm::vec4>(field.texture, at)).x);
  }
};

struct CropJob : VoxelJob {
  glm::ivec3 corner;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    Unit::store(out, at, Unit::template texel<glm::vec4>(field.texture, corner + at));
  }
};

struct GradientJob : VoxelJob {
  glm::mat3 voxel_from_world;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    glm::vec4 slopes[3];
    VL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      slopes[axis] = (real_at<Unit>(at + unit_step(axis)) - real_at<Unit>(at - unit_step(axis))) * 0.5F;
    }
    glm::vec4 lengths(0);
    VL_UNROLL
    for (int c = 0; c < 4; ++c) {
      if (c == field.channels) break;
      const glm::vec3 gradient = glm::vec3(slopes[0][c], slopes[1][c], slopes[2][c]) * voxel_from_world;
      lengths[c] = float(glm::length(glm::dvec3(gradient)));  // in double, where the squares cannot overflow
    }
    Unit::store(out, at, lengths);
  }
};

struct MaterialJob : VoxelJob {
  const float* levels;
  int level_count;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::vec4 value = real_at<Unit>(at);
    glm::vec4 label(0);
    for (int i = 0; i < level_count; ++i) label += glm::vec4(glm::lessThan(value, glm::vec4(levels[i])));
    Unit::store(out, at, label);
  }
};

struct SubtractJob : VoxelJob {
  Field other;
  bool spreads;  // the other's one value is taken from every channel, and not only from a real part
  bool same_grid;
  glm::mat4 other_from_texel;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::vec3 p = other_from_texel * glm::vec4(glm::vec3(at) + 0.5F, 1);
    glm::vec4 taken(NAN);
    if (same_grid) {
      taken = shown_values(other, Unit::template texel<glm::vec4>(other.texture, at));
    } else if (!is_empty(other, p)) {
      taken = sample_field<Unit>(other, p);
    }
    Unit::store(out, at, real_at<Unit>(at) - (spreads ? glm::vec4(taken.x) : taken));
  }
};

}  // namespace voxloupe
