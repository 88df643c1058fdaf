#pragma once

#include <vector>

#include "core/scene/slice_plane.hpp"

namespace voxloupe {

/// Where a plane, at any tilt, cuts the texels of a volume. Positions are in the pixels of a picture.
class TexelGrid {
 public:
  using Polygon = std::vector<glm::dvec2>;  // convex

  struct Line {
    glm::dvec2 from, to;
  };

  struct Cell {
    glm::ivec3 texel;  // before addressing, so it may lie outside the volume
    Polygon outline;

    glm::dvec2 center() const;
    /// Whether a box of this size fits about the centre.
    bool holds(glm::dvec2 size) const;
  };

  /// `plane` is in texel coordinates. The grid ends at the box on the axes whose mode is None.
  TexelGrid(const SlicePlane& plane, glm::dvec2 size, glm::ivec3 dims, const AddressModes& address);

  /// The least distance between two parallel lines. Ask for lines and cells only where it is several pixels.
  double spacing() const;
  std::vector<Line> lines() const;
  std::vector<Cell> cells() const;

 private:
  double coordinate(glm::dvec2 position, int axis) const { return plane_.at(position, size_)[axis]; }
  /// The first and the last texel that a polygon reaches along an axis.
  std::pair<int, int> reach(const Polygon& polygon, int axis) const;
  Polygon between(Polygon polygon, int axis, double low, double high) const;

  SlicePlane plane_;
  glm::dvec2 size_;
  Polygon covered_;  // the part of the picture that shows texels
};

/// Whether a world plane is magnified well past the point where the whole volume fits a picture of `size`.
bool zoomed_in(const Volume& volume, const SlicePlane& plane, glm::dvec2 size);

}  // namespace voxloupe
