#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/hdf5/attribute_values.hpp"
#include "core/io/hdf5/chunks.hpp"
#include "core/io/hdf5/conventions.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io::hdf5 {
namespace {

using Names = std::vector<std::string>;

Names dimorder_of(Container& container, const Array& array) {
  const std::string text = text_of(container.node(array.path).attributes, "dimorder");
  Names names;
  for (const std::string_view name : split(text, ", ")) names.emplace_back(name);
  if (names.size() < array.shape.size()) fail("the dimorder of {} does not name all its axes", quote(array.path));
  names.resize(array.shape.size());
  return names;
}

/// Which axis of the world a dimension is named after, or -1.
int world_axis(std::string_view name) {
  const bool spatial = name.size() > 1 && is_one_of(name.substr(1), {"space", "frequency"});
  return spatial && name[0] >= 'x' && name[0] <= 'z' ? name[0] - 'x' : -1;
}

// The dimensions of space stay in stored order, whatever they are named after.
std::string minc_roles(const Names& names) {
  std::string roles(names.size(), 'c');
  char next = 'x';
  for (std::size_t i = names.size(); i-- > 0;) {
    if (is_one_of(names[i], {"time", "tfrequency"})) roles[i] = 't';
    if (world_axis(names[i]) < 0) continue;
    if (next > 'z') fail("it has more than three dimensions of space");
    roles[i] = next++;
  }
  return roles;
}

/// image-min or image-max, which has a value for each slice, or for each frame, or one for all.
struct SliceTable {
  std::vector<double> values;
  std::vector<std::int64_t> strides;  // for each axis of the image, fastest first

  // The rows that pad a chunk lie past the image's end.
  double at(const std::vector<std::int64_t>& place) const {
    std::size_t index = 0;
    for (std::size_t i = 0; i < strides.size(); ++i) index += place[i] * strides[i];
    return values[std::min(index, values.size() - 1)];
  }
  bool is_even() const { return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end(); }
};

SliceTable slice_table(Container& container, const std::string& path, const Array& image, const Names& image_names) {
  const Array array = container.array(path);
  SliceTable table{container.numbers(path), std::vector<std::int64_t>(image_names.size())};
  if (table.values.size() == 1) return table;
  const Names names = dimorder_of(container, array);
  std::int64_t stride = 1;
  for (std::size_t i = names.size(); i-- > 0; stride *= array.shape[i]) {
    const std::size_t axis = std::ranges::find(image_names, names[i]) - image_names.begin();
    if (axis + 1 >= image_names.size() || image.shape[axis] != array.shape[i]) break;
    table.strides[image_names.size() - 1 - axis] = stride;
  }
  if (table.values.empty() || stride != std::ssize(table.values)) {
    fail("{} does not have one value for each slice", quote(path));
  }
  return table;
}

/// Integers in the valid range stand for the reals from image-min to image-max. Floats stand for themselves.
RowChange take_real_range(Reading& reading, Container& container, const Array& image, const Names& names) {
  const std::string least_path = image.path + "-min";
  if (!is_integer(image.element.type) || container.node(least_path).kind == Node::Kind::Missing) return {};
  if (image.element.scalars != 1) fail("complex integers are not supported");
  std::vector<double> valid = with_type(image.element.type, []<class T>(T) {
    return std::vector{double(std::numeric_limits<T>::min()), double(std::numeric_limits<T>::max())};
  });
  valid = numbers_of(container.node(image.path).attributes, "valid_range", 2).value_or(valid);
  const double low = std::min(valid[0], valid[1]);
  const double width = std::abs(valid[1] - valid[0]);
  if (!std::isfinite(width)) fail("its valid_range is not a range");
  const SliceTable least = slice_table(container, least_path, image, names);
  const SliceTable most = slice_table(container, image.path + "-max", image, names);
  const auto scale_at = [=](const std::vector<std::int64_t>& place) {
    const double slope = width == 0 ? 0 : (most.at(place) - least.at(place)) / width;
    return ValueScale{slope, least.at(place) - low * slope};
  };
  const ValueScale first = scale_at(std::vector<std::int64_t>(names.size()));
  if (least.is_even() && most.is_even() && first.slope != 0) {
    take_scale(reading, first);
    return {};
  }
  reading.note("Each slice has a scale of its own, so the values are held as floats.");
  return [scale_at](const std::vector<std::int64_t>& place, std::span<double> row) {
    const ValueScale scale = scale_at(place);
    for (double& value : row) value = scale.real(value);
  };
}

void place_minc(Reading& reading, Container& container, const Names& names, std::string_view roles) {
  glm::dmat4 matrix = affine(glm::dmat3(0), glm::dvec3(0));
  std::string unit;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (world_axis(names[i]) < 0) continue;
    const Attributes attributes = container.node("minc-2.0/dimensions/" + names[i]).attributes;
    glm::dvec4 direction = glm::dmat4(1)[world_axis(names[i])];
    if (const auto cosines = numbers_of(attributes, "direction_cosines", 3)) std::ranges::copy(*cosines, &direction.x);
    const double step = number_or(attributes, "step", 1);
    matrix[roles[i] - 'x'] = direction * (step == 0 ? 1 : step);
    matrix[3] += direction * number_or(attributes, "start", 0);
    if (unit.empty()) unit = text_of(attributes, "units");
    if (text_of(attributes, "spacing").starts_with("irregular")) {
      reading.warn("The steps along {} are uneven, and are shown as even.", names[i]);
    }
  }
  place_in_ras(reading, with_flat_axes_filled(matrix, reading.volume().layout.dims), unit.empty() ? "mm" : unit);
}

}  // namespace

void read_minc(Reading& reading, const ContainerPtr& container) {
  const Array image = container->array("minc-2.0/image/0/image");
  const Names names = dimorder_of(*container, image);
  const std::string roles = minc_roles(names);
  if (roles.find('x') == std::string::npos) fail("the image has no dimension of space");
  if (text_of(container->node(image.path).attributes, "complete").starts_with("false")) {
    reading.warn("The program that wrote the file did not finish it.");
  }
  reading.loaded.format = "MINC 2";
  take_array(reading, container, image, roles, take_real_range(reading, *container, image, names));
  place_minc(reading, *container, names, roles);
}

}  // namespace voxloupe::io::hdf5
