#include "core/io/zarr/image.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io::zarr {
namespace {

/// The values of the axes x, y and z, or `absent`.
template <class T>
std::array<T, 3> along_xyz(const std::vector<T>& values, const std::string& roles, const T& absent) {
  std::array<T, 3> picked{absent, absent, absent};
  for (std::size_t i = 0; i < std::min(roles.size(), values.size()); ++i) {
    if (roles[i] >= 'x') picked[roles[i] - 'x'] = values[i];
  }
  return picked;
}

glm::dvec3 vector_along_xyz(const std::vector<double>& values, const std::string& roles, double absent) {
  const auto [x, y, z] = along_xyz(values, roles, absent);
  return {x, y, z};
}

}  // namespace

ImageLevel& Image::add_level(Array array) {
  if (!levels.empty() && array.shape.size() != levels[0].array.shape.size()) {
    fail("its levels differ in their number of axes");
  }
  return levels.emplace_back(ImageLevel{std::move(array)});
}

double Image::downsampling(const ImageLevel& level, std::size_t axis) const {
  const double ratio = double(levels[0].array.shape[axis]) / double(std::max<std::int64_t>(level.array.shape[axis], 1));
  return std::max(std::round(ratio), 1.0);
}

Array array_at(Hierarchy& hierarchy, const std::string& path) {
  const Node* node = hierarchy.find(path);
  if (node == nullptr || !node->is_array) fail("its array {} is missing", quote(path));
  return path.empty() ? parse_array(*node) : naming(path, [&] { return parse_array(*node); });
}

void take_image(Reading& reading, Image image, const StorePtr& store) {
  const auto [x_unit, y_unit, z_unit] = along_xyz(image.units, image.roles, std::string());
  if (image.placed) check_units(reading, {x_unit, y_unit, z_unit});
  const glm::dvec3 to_unit = in_first_unit(glm::dvec3(1), {x_unit, y_unit, z_unit});
  const DataType type = image.levels.front().array.type;
  reading.loaded.file_type = type.name;
  std::vector<PyramidLevel> pyramid;
  for (ImageLevel& level : image.levels) {
    ChunkedArray array = open_array(std::move(level.array), image.roles, store);
    take_shape(reading, array.array);
    const glm::dvec3 spacing =
        usable_spacing(reading, vector_along_xyz(level.placement.scale, image.roles, 1) * to_unit);
    const glm::dvec3 origin = vector_along_xyz(level.placement.translation, image.roles, 0) * to_unit;
    pyramid.push_back({std::move(array), affine(scaling(spacing), origin)});
  }
  if (!image.placed) place_on_unit_grid(reading);
  take_pyramid(reading, std::move(pyramid));
  place_unoriented(reading, reading.geometry().world_from_voxel, x_unit);
  if (type.complex) mark_as_complex(reading);
}

}  // namespace voxloupe::io::zarr
