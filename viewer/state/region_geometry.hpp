#pragma once

// The outlines and the handles of spheres and boxes. Planes and points are in the world.

#include "viewer/state/box_geometry.hpp"

namespace voxloupe {

/// The corners, in order, of where a plane cuts a region. There are none where it misses.
std::vector<glm::dvec3> region_section(const Region& region, const SlicePlane& plane);

/// A box's edges, or three circles round a sphere, in a 3D picture of `size`.
std::vector<Edge> region_edges(const View& view, const Region& region, glm::dvec2 size);

struct RegionHandle {
  glm::dvec3 point;
  bool resizes;  // otherwise it moves the region
};

/// The first, in the middle of the section, moves the region. The others lie on its outline.
std::vector<RegionHandle> region_handles(const Region& region, const SlicePlane& plane);

/// A sphere grows about its centre. Of a box, the faces move that the handle lies on.
Region dragged_region(Region region, const RegionHandle& handle, glm::dvec3 by);

}  // namespace voxloupe
