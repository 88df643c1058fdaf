// N5 itself places nothing. The attributes read here are those of n5-viewer, BigDataViewer and Neuroglancer.

#include <algorithm>

#include "core/io/axes.hpp"
#include "core/io/zarr/image.hpp"

namespace voxloupe::io::zarr {
namespace {

constexpr std::size_t kMostN5Levels = 64;

template <class T>
std::vector<T> slowest_first(std::vector<T> values) {
  std::ranges::reverse(values);
  return values;
}

/// A list that may name only x, y and z, with `absent` for the further axes.
std::optional<std::vector<double>> per_axis(const Json& list, std::size_t axes, double absent) {
  std::optional<std::vector<double>> numbers = numbers_of(list, list.size());
  if (!numbers || numbers->empty() || numbers->size() > axes) return std::nullopt;
  numbers->resize(axes, absent);
  return slowest_first(*numbers);
}

}  // namespace

std::vector<std::string> n5_level_paths(Hierarchy& hierarchy, const std::string& group) {
  std::vector<std::string> paths;
  while (hierarchy.root().dialect == Dialect::N5 && paths.size() < kMostN5Levels) {
    const Node* level = hierarchy.find(key_in(group, fmt::format("s{}", paths.size())));
    if (level == nullptr || !level->is_array) break;
    paths.push_back(level->path);
  }
  return paths;
}

void read_n5_image(Reading& reading, Hierarchy& hierarchy, const std::string& path) {
  const Node* top = hierarchy.find(path);
  const std::vector<std::string> paths =
      top != nullptr && top->is_array ? std::vector{path} : n5_level_paths(hierarchy, path);
  Image image;
  for (const std::string& level : paths) image.add_level(array_at(hierarchy, level));
  const Shape shape = image.levels.at(0).array.shape;
  const std::size_t axes = shape.size();
  const auto attribute = [&](std::string_view name) -> const Json& {
    const Json& own = member(hierarchy.find(paths[0])->attributes, name);
    return own.is_null() && top != nullptr ? member(top->attributes, name) : own;
  };

  std::vector<std::string> names = texts_of(attribute("axes"));
  if (names.size() != axes) {
    names = {"x", "y", "z"};
    names.resize(axes);
  }
  image.roles = axis_roles(reading, shape, slowest_first(names));

  const Json& pixel = attribute("pixelResolution");
  const auto spacing = per_axis(pixel.is_object()  ? member(pixel, "dimensions")
                                : pixel.is_array() ? pixel
                                                   : attribute("resolution"),
                                axes, 1);
  const std::vector<double> origin = per_axis(attribute("offset"), axes, 0).value_or(std::vector<double>(axes));
  image.placed = spacing.has_value();
  image.units = texts_of(attribute("units"));
  image.units.resize(axes, text_of(member(pixel, "unit")));
  std::ranges::reverse(image.units);

  for (std::size_t i = 0; i < paths.size(); ++i) {
    ImageLevel& level = image.levels[i];
    const std::span<const Json> scales = elements(attribute("scales"));
    const Json& own = member(hierarchy.find(paths[i])->attributes, "downsamplingFactors");
    const auto factors = per_axis(own.is_null() && i < scales.size() ? scales[i] : own, axes, 1);
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const double factor = factors ? (*factors)[axis] : image.downsampling(level, axis);
      const double step = spacing ? (*spacing)[axis] : 1;
      level.placement.scale[axis] = factor * step;
      // A coarse voxel is the mean of the fine ones that it covers.
      level.placement.translation[axis] = (spacing ? origin[axis] : 0) + (factor - 1) / 2 * step;
    }
  }
  reading.loaded.format = "N5";
  take_image(reading, std::move(image), hierarchy.store());
}

}  // namespace voxloupe::io::zarr
