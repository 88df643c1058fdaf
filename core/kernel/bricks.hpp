#pragma once

// Empty-space skipping: how a ray leaps over bricks that cannot show. brick_jobs.hpp makes the maps.

#include "core/kernel/texture_view.hpp"

namespace voxloupe {

struct BrickGrid {
  glm::ivec3 count;
  glm::vec3 last;  // count - 1
  int edge;        // in voxels
  float inverse_edge;
};

struct Brick {
  glm::vec3 corner;  // in bricks
  unsigned index;

  VL_KERNEL Brick(const BrickGrid& grid, glm::vec3 texel) {
    const auto along = [&](int axis) { return WholeNumber(limited(texel[axis] * grid.inverse_edge, grid.last[axis])); };
    const WholeNumber x = along(0);
    const WholeNumber y = along(1);
    const WholeNumber z = along(2);
    corner = {x.value, y.value, z.value};
    index = (z.integer * grid.count.y + y.integer) * grid.count.x + x.integer;
  }
};

/// A ray's samples in one texture's texel coordinates.
struct TexelRay {
  glm::vec3 origin;
  glm::vec3 step;
  glm::vec3 inverse_step;

  VL_KERNEL glm::vec3 at(float sample) const { return origin + step * sample; }

  /// The first sample after `sample` that is at least `distance` bricks from `brick` along some axis.
  VL_KERNEL float leave(const BrickGrid& grid, const Brick& brick, float distance, float sample) const {
    // Of this, all but the brick and the distance is the same in every leap.
    const glm::vec3 per_brick = inverse_step * float(grid.edge);
    const glm::vec3 behind = glm::vec3(glm::lessThan(step, glm::vec3(0))) - origin * grid.inverse_edge;
    const float exit = least((brick.corner + behind) * per_brick + glm::abs(per_brick) * distance);
    return WholeNumber(limited(greater(sample, exit), 0x1p23F - 1)).value + 1;
  }
};

VL_KERNEL TexelRay make_texel_ray(glm::vec3 origin, glm::vec3 step) {
  const auto inverse = [](float part) { return fabsf(part) > 1e-12F ? 1 / part : (part < 0 ? -1e12F : 1e12F); };
  return {origin, step, {inverse(step.x), inverse(step.y), inverse(step.z)}};
}

/// A brick's peaks are four bytes: the highest Paint::shade_of within 0, 1, 3 and 8 bricks of it.
VL_KERNEL int peak_reach(int byte) { return byte == 3 ? 8 : (1 << byte) - 1; }
VL_KERNEL int peak_at(std::uint32_t peaks, int byte) { return int(peaks >> (8 * byte)) & 255; }

/// A layer's bricks, for one transfer function, level or window.
struct Bricks {
  BrickGrid grid;
  const std::uint8_t* distances;  // to the nearest brick that can show, along the longest axis
  const std::uint32_t* peaks;     // for MIP

  /// `sample` if it can show; otherwise a later one, with none that can show before it.
  VL_KERNEL float leap(const TexelRay& ray, float sample) const {
    const Brick brick(grid, ray.at(sample));
    const int distance = distances[brick.index];
    return distance == 0 ? sample : ray.leave(grid, brick, float(distance), sample);
  }

  /// The same, where only a shade above `shade` can show.
  VL_KERNEL float leap_below(const TexelRay& ray, float sample, int shade) const {
    const Brick brick(grid, ray.at(sample));
    const std::uint32_t around = peaks[brick.index];
    float distance = 0;
    VL_UNROLL
    for (int byte = 0; byte < 4; ++byte)
      distance = peak_at(around, byte) <= shade ? float(peak_reach(byte) + 1) : distance;
    return distance == 0 ? sample : ray.leave(grid, brick, distance, sample);
  }

  /// These two count samples in integers, and take them all where there is no map.
  VL_KERNEL int next(const TexelRay& ray, int sample) const {
    return distances == nullptr ? sample : int(leap(ray, float(sample)));
  }
  VL_KERNEL int next_above(const TexelRay& ray, int sample, int shade) const {
    return peaks == nullptr ? sample : int(leap_below(ray, float(sample), shade));
  }
};

}  // namespace voxloupe
