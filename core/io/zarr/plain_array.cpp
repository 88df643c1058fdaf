#include <algorithm>
#include <cstring>

#include "core/io/axes.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/chunks/chunked_source.hpp"
#include "core/io/zarr/image.hpp"

namespace voxloupe::io::zarr {
namespace {

/// How xarray packs real values, by the CF conventions.
ValueScale packing_of(const Node& node) {
  return {number_of(member(node.attributes, "scale_factor")).value_or(1),
          number_of(member(node.attributes, "add_offset")).value_or(0)};
}

bool is_coordinate_array(const Node* node, std::int64_t length) {
  try {
    return node != nullptr && node->is_array && shape_of(*node) == Shape{length} && !data_type_of(*node).complex;
  } catch (const Error&) {
    return false;  // such as the names of places
  }
}

void place_by_coordinates(Reading& reading, Hierarchy& hierarchy, const Node& node, Image& image, std::size_t axis) {
  constexpr std::int64_t kProbes = 16;  // for whether they are evenly spaced
  const std::int64_t last = image.levels[0].array.shape[axis] - 1;
  const ChunkedArray array = open_array(array_at(hierarchy, node.path), "x", hierarchy.store());
  const Volume line{.layout = {{last + 1, 1, 1}, array.array.type},
                    .scale = packing_of(node),
                    .source = chunked_source(array, node.path)};
  const auto at = [&](std::int64_t i) { return double(read_voxel(line, {i, 0, 0}, 0).front()); };
  const double first = at(0);
  const double step = last > 0 ? (at(last) - first) / double(last) : 1;
  if (!std::isfinite(first + step) || step == 0) {
    return reading.warn("The coordinates {} give no spacing, and are ignored.", quote(node.path));
  }
  double off = 0;
  for (std::int64_t probe = 1; probe < kProbes; ++probe) {
    const std::int64_t i = last * probe / kProbes;
    off = std::max(off, std::abs((at(i) - first) / step - double(i)));
  }
  if (off > 0.1) {
    reading.warn("The coordinates {} are unevenly spaced, so some voxels are shown {:.2g} steps from where they lie.",
                 quote(node.path), off);
  }
  image.levels[0].placement.scale[axis] = step;
  image.levels[0].placement.translation[axis] = first;
  image.units[axis] = text_of(member(node.attributes, "units"));
  image.placed = true;
}

}  // namespace

void read_plain_array(Reading& reading, Hierarchy& hierarchy, const Node& node) {
  Image image{.levels = {{array_at(hierarchy, node.path)}}};
  const Shape shape = image.levels[0].array.shape;
  const std::vector<std::string> names = image.levels[0].array.axis_names;
  image.roles = axis_roles(reading, shape, names);
  image.units.resize(shape.size());
  if (names.size() == shape.size()) {
    take_scale(reading, packing_of(node));
    for (std::size_t axis = 0; axis < names.size() && !node.path.empty(); ++axis) {
      if (image.roles[axis] < 'x' || names[axis].empty()) continue;
      const Node* coordinates =
          hierarchy.find(key_in(Path(node.path).parent_path().native(), checked_path(names[axis])));
      if (is_coordinate_array(coordinates, shape[axis]))
        place_by_coordinates(reading, hierarchy, *coordinates, image, axis);
    }
  }
  reading.loaded.format = node.dialect == Dialect::Zarr2 ? "Zarr 2" : "Zarr 3";
  take_image(reading, std::move(image), hierarchy.store());
  guess_color(reading);
}

}  // namespace voxloupe::io::zarr
