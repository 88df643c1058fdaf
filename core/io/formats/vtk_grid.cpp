#include "core/io/formats/vtk_grid.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "core/io/bytes/text.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io {

Extent parse_extent(std::string_view text) {
  const std::vector<std::int64_t> ends = integers(text, 6, "the extent");
  for (const std::int64_t end : ends) {
    if (!std::in_range<std::int32_t>(end)) fail("the extent {} is more than a volume can hold", quote(text));
  }
  return {{ends[0], ends[2], ends[4]}, {ends[1] - ends[0] + 1, ends[3] - ends[2] + 1, ends[5] - ends[4] + 1}};
}

glm::dvec3 parse_vector(std::string_view text, std::string_view what) {
  return glm::make_vec3(reals(trim(text), 3, what).data());
}

glm::dmat3 parse_directions(std::string_view text) {
  return glm::transpose(glm::make_mat3(reals(text, 9, "the direction matrix").data()));
}

StoredArray array_on(const Extent& extent, bool cells, StoredArray voxel) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t points = extent.size[axis];
    voxel.axes.push_back({"xyz"[axis], cells && points > 1 ? points - 1 : points});
  }
  return voxel;
}

void place_on(Reading& reading, const VtkGrid& grid) {
  const glm::dmat3 steps = grid.directions * glm::dmat3(scaling(usable_spacing(reading, grid.spacing)));
  glm::dvec3 first;
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = double(grid.extent.first[axis]) + (grid.cells && grid.extent.size[axis] > 1 ? 0.5 : 0);
  }
  if (grid.cells) reading.note("The values belong to cells, and are placed at the cells' centres.");
  place_unoriented(reading, affine(steps, grid.origin + steps * first), "");
  guess_color(reading);
}

}  // namespace voxloupe::io
