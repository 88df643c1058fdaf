#pragma once

#include "core/support/grid.hpp"
#include "core/volume/region.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// A region among the voxels of a volume, or all of them.
struct PlacedRegion {
  bool is_everything;
  Region region;
  glm::dmat4 space_from_voxel;
  glm::ivec3 dims;

  Box bounds() const {
    if (is_everything) return {glm::ivec3(0), dims};
    const glm::dmat4 voxel_from_space = glm::inverse(space_from_voxel);
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 point = region.center + region.reach * glm::dvec3(2 * cell_corner(corner) - 1);
      const glm::dvec3 voxel = voxel_from_space * glm::dvec4(point, 1);
      low = glm::min(low, voxel);
      high = glm::max(high, voxel);
    }
    const auto within = [&](glm::dvec3 at) { return glm::ivec3(glm::clamp(at, glm::dvec3(0), glm::dvec3(dims))); };
    return {within(low), within(high + 2.0)};
  }

  /// The region is convex, so it holds one stretch of a row.
  VL_KERNEL Box clip(Box row) const {
    if (is_everything) return row;
    const glm::dvec3 start = glm::dvec3(space_from_voxel * glm::dvec4(0, row.begin.y, row.begin.z, 1)) - region.center;
    const glm::dvec3 step = space_from_voxel[0];
    // Rounding must not put out a centre that lies on the surface.
    const glm::dvec3 reach = region.reach + 1e-9 * glm::length(step);
    const auto holds = [&](int x) {
      const glm::dvec3 offset = start + step * double(x);
      return region.shape == RegionShape::Sphere ? glm::dot(offset, offset) <= reach.x * reach.x
                                                 : glm::all(glm::lessThanEqual(glm::abs(offset), reach));
    };
    while (row.begin.x < row.end.x && !holds(row.begin.x)) ++row.begin.x;
    while (row.begin.x < row.end.x && !holds(row.end.x - 1)) --row.end.x;
    return row;
  }
};

}  // namespace voxloupe
