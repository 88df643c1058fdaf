// What NeXus and netCDF say about a dataset and its axes.
#pragma once

#include "core/io/chunks/cf_conventions.hpp"
#include "core/io/hdf5/attribute_values.hpp"
#include "core/io/hdf5/container.hpp"

namespace voxloupe::io::hdf5 {

/// The path of the signal that NeXus's `default` attributes lead to, or else of the first NXdata group's; or nothing.
std::string nexus_signal(Container& container, const Node& root);

/// What a file says about one axis of a dataset.
struct Dimension {
  std::string name;
  std::string coordinates;  // the path of the array with the voxels' positions, if there is one
};

/// From dimension scales, as netCDF has them, or NeXus's `axes`, or labels. One for each axis, slowest first.
std::vector<Dimension> dimensions_of(Container& container, const Array& array, const Attributes& attributes);
std::optional<Coordinates> coordinates_of(Container& container, const Dimension& dimension);
/// `scale_factor` and `add_offset`.
ValueScale packing_in(const Attributes& attributes);

/// netCDF stores an empty array for a dimension that has no coordinates.
inline bool is_bare_dimension(const Attributes& attributes) {
  return text_of(attributes, "NAME").starts_with("This is a netCDF dimension but not");
}

}  // namespace voxloupe::io::hdf5
