#include <algorithm>

#include "core/io/axes.hpp"
#include "core/io/bytes/encodings.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/chunks/cf_conventions.hpp"
#include "core/io/chunks/chunked_source.hpp"
#include "core/io/voxel_types.hpp"
#include "core/io/zarr/image.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io::zarr {
namespace {

/// How xarray packs real values, by the CF conventions.
ValueScale packing_of(const Node& node) {
  return {number_of(member(node.attributes, "scale_factor")).value_or(1),
          number_of(member(node.attributes, "add_offset")).value_or(0)};
}

// xarray writes a float's _FillValue as the base64 of a double.
std::optional<double> fill_number(const Json& fill) {
  if (!fill.is_string()) return number_of(fill);
  const std::string text = text_of(fill);
  if (!text.ends_with('=')) return to_real(text);
  return from_base64(std::make_shared<ViewStream>(text))->read_value<double>("_FillValue");
}

// In Zarr 2 the array's fill value stands for _FillValue. But 0 is also what Zarr's writers choose unasked.
std::vector<double> missing_in(const Node& node) {
  std::vector<double> missing;
  const auto add = [&](const Json& value) {
    if (const std::optional<double> number = fill_number(value)) missing.push_back(*number);
  };
  if (const Json& fill = member(node.metadata, "fill_value"); node.dialect == Dialect::Zarr2 && fill != 0) add(fill);
  for (const char* name : {"_FillValue", "missing_value"}) {
    add(member(node.attributes, name));
    std::ranges::for_each(elements(member(node.attributes, name)), add);
  }
  return missing;
}

RowChange take_packing(Reading& reading, const Node& node, DataType& type) {
  take_scale(reading, packing_of(node));
  if (type.complex) return {};
  if (lower_case(text_of(member(node.attributes, "_Unsigned"))) == "true") {
    type.scalar = as_unsigned(type.scalar);
    type.name = name_of(type.scalar);
  }
  return masking(reading, missing_in(node), type.scalar);
}

bool is_coordinate_array(const Node* node, std::int64_t length) {
  try {
    return node != nullptr && node->is_array && shape_of(*node) == Shape{length} && !data_type_of(*node).complex;
  } catch (const Error&) {
    return false;  // such as the names of places
  }
}

/// Those in the array beside `node` that has the name of one of its axes.
std::optional<Coordinates> coordinates_named(Hierarchy& hierarchy, const Node& node, const std::string& name,
                                             std::int64_t length) {
  if (node.path.empty() || name.empty()) return std::nullopt;
  const Node* found = hierarchy.find(key_in(Path(node.path).parent_path().native(), checked_path(name)));
  if (!is_coordinate_array(found, length)) return std::nullopt;
  const ChunkedArray array = open_array(array_at(hierarchy, found->path), "x", hierarchy.store());
  const Volume line{.layout = {{length, 1, 1}, array.array.type},
                    .scale = packing_of(*found),
                    .source = chunked_source(array, found->path)};
  const auto at = [line](std::int64_t i) { return double(read_voxel(line, {i, 0, 0}, 0).front()); };
  return Coordinates{length, at, text_of(member(found->attributes, "units"))};
}

}  // namespace

void read_plain_array(Reading& reading, Hierarchy& hierarchy, const Node& node) {
  Array array = array_at(hierarchy, node.path);
  const Shape& shape = array.shape;
  const std::vector<std::string> names = axis_names_of(node);
  const std::string roles = axis_roles(reading, shape, names);
  const bool is_named = names.size() == shape.size();
  const RowChange change = is_named ? take_packing(reading, node, array.type) : RowChange();
  reading.loaded.format = node.dialect == Dialect::Zarr2 ? "Zarr 2" : "Zarr 3";
  reading.loaded.file_type = array.type.name;

  const ChunkedArray stored = open_array(array, roles, hierarchy.store());
  take_pyramid(reading, {{change ? converted(stored, change) : stored}});
  if (array.type.complex) mark_as_complex(reading);
  guess_color(reading);
  place_by_coordinates(reading, roles, [&](std::size_t axis) {
    return is_named ? coordinates_named(hierarchy, node, names[axis], shape[axis]) : std::nullopt;
  });
}

}  // namespace voxloupe::io::zarr
