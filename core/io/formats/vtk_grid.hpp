#pragma once

#include <array>

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

// What VTK's legacy and XML formats share.

/// A box of grid points.
struct Extent {
  std::array<std::int64_t, 3> first{};
  std::array<std::int64_t, 3> size{};
};

struct VtkGrid {
  Extent extent;
  glm::dvec3 origin{0};  // of point 0, which may lie outside the extent
  glm::dvec3 spacing{1};
  glm::dmat3 directions{1};
  bool cells = false;  // the values belong to the cells between the points
};

/// "X0 X1 Y0 Y1 Z0 Z1", with both ends included.
Extent parse_extent(std::string_view text);
glm::dvec3 parse_vector(std::string_view text, std::string_view what);
/// Nine numbers, row by row.
glm::dmat3 parse_directions(std::string_view text);

/// `voxel` with the three axes of the extent's points or cells added.
StoredArray array_on(const Extent& extent, bool cells, StoredArray voxel);
void place_on(Reading& reading, const VtkGrid& grid);

}  // namespace voxloupe::io
