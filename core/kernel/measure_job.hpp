#pragma once

#include "core/kernel/field.hpp"

namespace voxloupe {

/// The area of a level set, and the volume below it, in one row of cells. A cell lies between eight voxel centres; at
/// the box's faces it is half as thick, and constant across. Each is cut into six tetrahedra, in which the field is
/// linear.
struct MeasureJob {
  glm::ivec3 extent;  // the rows: one more than the voxels, along y and z
  Field field;        // clamped
  float level;
  glm::mat3 world_from_voxel;
  glm::dvec2* sums;  // for each row: the area, and the volume in voxels

  /// The area in a tetrahedron, and the share of it that is below 0.
  static VL_KERNEL glm::vec2 cut(const glm::vec3 (&corners)[4], const float (&values)[4]) {
    int order[4] = {};  // those below first
    int below = 0;
    for (int i = 0, last = 3; i < 4; ++i) order[values[i] < 0 ? below++ : last--] = i;
    if (below % 4 == 0) return {0, below == 0 ? 0 : 1};
    const auto share = [&](int from, int to) {
      return values[order[from]] / (values[order[from]] - values[order[to]]);
    };
    const auto point = [&](int from, int to) {
      return glm::mix(corners[order[from]], corners[order[to]], share(from, to));
    };
    if (below == 2) {
      const float area = glm::length(glm::cross(point(1, 3) - point(0, 2), point(1, 2) - point(0, 3))) / 2;
      return {area, share(0, 2) * glm::mix(share(1, 3), 1.0F, share(0, 3)) + share(1, 2) * share(1, 3) * share(2, 0)};
    }
    const int tip = below == 1 ? 0 : 3;
    const glm::vec3 base = point(tip, 3 - tip);
    const float corner = share(tip, 1) * share(tip, 2) * share(tip, 3 - tip);
    return {glm::length(glm::cross(point(tip, 1) - base, point(tip, 2) - base)) / 2, below == 1 ? corner : 1 - corner};
  }

  VL_KERNEL_CALL glm::vec2 cut_cell(const float (&values)[8], glm::vec3 thickness) const {
    glm::vec2 sum(0);
    VL_NO_UNROLL
    // Six paths along the edges join the ends of a diagonal. Taking all four diagonals measures a mirror image alike.
    for (int path = 0; path < 24; ++path) {
      const int start = path / 6;
      const int axis = path % 6 / 2;
      const int first = start ^ (1 << axis);
      const int second = first ^ (1 << ((axis + 1 + path % 2) % 3));
      const auto place = [&](int corner) { return world_from_voxel * (glm::vec3(cell_corner(corner)) * thickness); };
      sum += cut({place(start), place(first), place(second), place(7 - start)},
                 {values[start], values[first], values[second], values[7 - start]});
    }
    return {sum.x / 4, sum.y / 24};
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 row) const {
    const glm::ivec3 size = field.texture.size;
    float values[8] = {};
    glm::dvec2 sum(0);
    for (int x = -1; x <= size.x; ++x) {
      const glm::ivec3 upper(x, row.x, row.y);
      int below = 0;
      bool finite = true;
      VL_UNROLL
      for (int i = 0; i < 8; i += 2) {
        values[i] = values[i + 1];
        values[i + 1] =
            level_of(field, shown_values(field, addressed_texel<Unit>(field, upper + cell_corner(i + 1) - 1))) - level;
        below += int(values[i] < 0) + int(values[i + 1] < 0);
        finite = finite && is_finite(values[i]) && is_finite(values[i + 1]);
      }
      if (x < 0 || below == 0) continue;
      const glm::vec3 thickness = 1.0F - 0.5F * glm::vec3(glm::equal(upper, glm::ivec3(0)) || glm::equal(upper, size));
      // A cell that touches a value that is not finite has no surface, and counts by its corners.
      const glm::vec2 part = below < 8 && finite ? cut_cell(values, thickness) : glm::vec2(0, float(below) / 8);
      sum += glm::dvec2(part.x, part.y * thickness.x * thickness.y * thickness.z);
    }
    sums[linear_index(row, extent)] = sum;
  }
};

}  // namespace voxloupe
