#include <algorithm>

#include "core/io/axes.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/hdf5/attribute_values.hpp"
#include "core/io/hdf5/chunks.hpp"
#include "core/io/hdf5/conventions.hpp"
#include "core/io/hdf5/dimensions.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/voxel_types.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io::hdf5 {
namespace {

// MATLAB stores text, empty arrays and objects as numbers too, and its own records under names that start with #.
bool holds_values(const ListedArray& array) {
  if (is_bare_dimension(array.attributes) || array.path.starts_with("#subsystem#")) return false;
  const std::string type = text_of(array.attributes, "MATLAB_class");
  const bool numeric = is_one_of(type, {"", "double", "single", "logical"}) || type.starts_with("int") ||  //
                       type.starts_with("uint");
  return numeric && !array.attributes.contains("MATLAB_empty");
}

std::string choose_array(Reading& reading, Container& container, const Node& root) {
  const Listing listing = container.list({"NAME", "MATLAB_class", "MATLAB_empty"}, reading.progress.stop);
  std::vector<Dataset> datasets;
  for (const ListedArray& array : listing.arrays) {
    if (holds_values(array)) datasets.push_back(array_dataset(array.path, array.shape, array.type));
  }

  const std::string& wanted = reading.options.dataset;
  const std::string named(trim(wanted.empty() ? nexus_signal(container, root) : wanted, "/"));
  std::optional<std::size_t> index;
  if (const auto listed = std::ranges::find(datasets, named, &Dataset::path); listed != datasets.end()) {
    index = listed - datasets.begin();
  } else if (!named.empty() && container.node(named).kind == Node::Kind::Dataset) {
    const Array array = container.array(named);  // which is listed under another path, or cannot be read
    index = datasets.size();
    datasets.push_back(array_dataset(named, array.shape, array.element.name));
  } else if (!named.empty() && wanted.empty()) {
    reading.warn("The file names {} as its signal, which is not there.", quote(named));
  }
  if (index && wanted.empty()) reading.loaded.format = "NeXus";

  if (const std::size_t failed = listing.failures.size(); failed > 0 && !index) {
    // What could not be read is more likely the volume than a table or a thumbnail is.
    const auto is_volume = [](const ListedArray& array) { return array.shape.size() >= 3 && holds_values(array); };
    if (std::ranges::none_of(listing.arrays, is_volume)) {
      fail("{}{}", listing.failures.front(), datasets.empty() ? "" : "; --dataset opens another array");
    }
    reading.warn("{} left out, such as {}.", failed == 1 ? "1 object is" : fmt::format("{} objects are", failed),
                 listing.failures.front());
  }
  const std::size_t chosen = choose_dataset(reading, std::move(datasets), index);
  return reading.loaded.datasets[chosen].path;
}

// Without _FillValue, netCDF marks what is masked or unwritten by its default. That of integers may well be data.
std::vector<double> missing_in(const Attributes& attributes, ScalarType type) {
  constexpr double kDefaultFill = 0x1.ep122;
  std::vector<double> missing = numbers_of(attributes, "_FillValue");
  if (missing.empty() && !is_integer(type)) missing = {kDefaultFill};
  std::ranges::copy(numbers_of(attributes, "missing_value"), std::back_inserter(missing));
  return missing;
}

// MATLAB's first index is the fastest.
std::string matlab_roles(Reading& reading, const Shape& shape) {
  if (!reading.options.axes.empty() || shape.size() < 4 || shape.size() > 5) return axis_roles(reading, shape);
  std::string roles = shape.size() == 4 ? "tzyx" : "tczyx";
  reading.note("The array's axes are taken to be {}, slowest first; --axes says otherwise.", roles);
  return roles;
}

// Fiji's HDF5 plug-in and ilastik write z, y and x; or y and x for a picture.
bool place_by_element_size(Reading& reading, const Attributes& attributes) {
  const std::vector<double> sizes = numbers_of(attributes, "element_size_um");
  if (sizes.size() != 2 && sizes.size() != 3) return false;
  glm::dvec3 spacing(1);
  std::copy(sizes.rbegin(), sizes.rend(), &spacing.x);
  place_unoriented(reading, scaling(usable_spacing(reading, spacing)), "um");
  return true;
}

}  // namespace

void read_dataset(Reading& reading, const ContainerPtr& container, const Node& root) {
  reading.loaded.format = "HDF5";
  const Array array = container->array(choose_array(reading, *container, root));
  const Attributes attributes = container->node(array.path).attributes;
  const bool matlab = attributes.contains("MATLAB_class");
  const bool netcdf = root.attributes.contains("_NCProperties") || attributes.contains("_Netcdf4Coordinates") ||
                      attributes.contains("_Netcdf4Dimid") || has_ending(reading.path, ".nc .nc4");
  if (matlab || netcdf) reading.loaded.format = matlab ? "MATLAB 7.3" : "netCDF-4";

  const std::vector<Dimension> dimensions = dimensions_of(*container, array, attributes);
  std::vector<std::string> names(dimensions.size());
  std::ranges::transform(dimensions, names.begin(), &Dimension::name);
  const std::string roles = matlab ? matlab_roles(reading, array.shape) : axis_roles(reading, array.shape, names);

  const bool is_unsigned = netcdf && lower_case(text_of(attributes, "_Unsigned")) == "true";
  const ScalarType type = is_unsigned ? as_unsigned(array.element.type) : array.element.type;
  if (netcdf) take_scale(reading, packing_in(attributes));
  const RowChange change = netcdf ? masking(reading, missing_in(attributes, type), type) : RowChange();
  take_array(reading, container, array, roles, change, is_unsigned);
  if (text_of(attributes, "MATLAB_class") == "logical") reading.loaded.file_type = "b8";
  guess_color(reading);
  if (place_by_element_size(reading, attributes)) return;
  place_by_coordinates(reading, roles, [&](std::size_t axis) { return coordinates_of(*container, dimensions[axis]); });
}

}  // namespace voxloupe::io::hdf5
