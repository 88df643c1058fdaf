#pragma once

#include "core/scene/sampler.hpp"

namespace voxloupe {

/// A plane and its pixel grid, in the sampler's coordinates.
struct SlicePlane {
  glm::dvec3 center{0};
  glm::dvec3 x_delta{1, 0, 0};  // one pixel to the right
  glm::dvec3 y_delta{0, 1, 0};  // one pixel down

  /// The point under a position in a picture of `size`, where pixel (x, y) has its centre at (x + 0.5, y + 0.5).
  glm::dvec3 at(glm::dvec2 position, glm::dvec2 size) const {
    return center + (position.x - size.x / 2) * x_delta + (position.y - size.y / 2) * y_delta;
  }
  bool operator==(const SlicePlane&) const = default;
};

SlicePlane transform_plane(const glm::dmat4& matrix, const SlicePlane& plane);

/// False where a number is not finite, or the deltas are zero or parallel.
bool spans_a_plane(const SlicePlane& plane);

/// The middle slice across `axis`, through voxel centres, fitted to a picture with square pixels. Oriented volumes are
/// cut across the voxel axis nearest to the world's (0 sagittal, 1 coronal, 2 axial) and shown as radiologists do, with
/// the patient's right on the left, unless `neurological`. Others are shown as arrays are, with row 0 on top.
SlicePlane fitted_plane(const Volume& volume, Space space, int axis, glm::dvec2 size, bool neurological = false);

enum class SlabMode { Max, Min, Mean };
constexpr auto names_of(SlabMode) { return std::array{"max", "min", "mean"}; }

struct Slab {
  double thickness = 0;  // in world units, half on each side of the plane
  SlabMode mode = SlabMode::Max;

  bool operator==(const Slab&) const = default;
};

}  // namespace voxloupe
