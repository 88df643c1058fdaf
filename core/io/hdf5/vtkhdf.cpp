#include <fmt/format.h>

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/formats/vtk_grid.hpp"
#include "core/io/hdf5/attribute_values.hpp"
#include "core/io/hdf5/chunks.hpp"
#include "core/io/hdf5/conventions.hpp"

namespace voxloupe::io::hdf5 {
namespace {

VtkGrid vtkhdf_grid(const Attributes& attributes) {
  const auto text = [&](const std::string& name) {
    return fmt::to_string(fmt::join(numbers_of(attributes, name), " "));
  };
  VtkGrid grid{parse_extent(text("WholeExtent"))};
  if (attributes.contains("Origin")) grid.origin = parse_vector(text("Origin"), "the origin");
  if (attributes.contains("Spacing")) grid.spacing = parse_vector(text("Spacing"), "the spacing");
  if (attributes.contains("Direction")) grid.directions = parse_directions(text("Direction"));
  return grid;
}

// The active scalars are named by their group, or marked themselves. Otherwise the first array opens, as in .vti.
std::string choose_vtk_array(Reading& reading, Container& container) {
  const Listing listing = container.list({"Attribute"}, reading.progress.stop);
  std::vector<Dataset> datasets;
  std::optional<std::size_t> active;
  for (const std::string group : {"VTKHDF/PointData", "VTKHDF/CellData"}) {
    const std::string scalars = group + '/' + text_of(container.node(group).attributes, "Scalars");
    for (const ListedArray& array : listing.arrays) {
      if (!array.path.starts_with(group + '/')) continue;
      if (!active && (array.path == scalars || text_of(array.attributes, "Attribute") == "Scalars")) {
        active = datasets.size();
      }
      datasets.push_back(array_dataset(array.path, array.shape, array.type));
    }
  }
  if (!listing.failures.empty()) {
    if (datasets.empty()) fail("{}", listing.failures.front());
    reading.warn("An object is left out: {}.", listing.failures.front());
  }
  const std::size_t chosen = choose_dataset(reading, std::move(datasets), active.value_or(0));
  return reading.loaded.datasets[chosen].path;
}

// Time comes first and components last. VTK leaves out the axes z and y where they are flat, and others do not.
std::string vtkhdf_roles(const Array& array, const VtkGrid& grid, bool timed) {
  const StoredArray wanted = array_on(grid.extent, grid.cells, {});
  for (const std::string_view space : {"zyx", "yx", "x"}) {
    std::string roles = fmt::format("{}{}", timed ? "t" : "", space);
    if (roles.size() + 1 == array.shape.size()) roles += 'c';
    if (roles.size() != array.shape.size()) continue;
    const bool fits = std::ranges::all_of(wanted.axes, [&](const Axis& axis) {
      const std::size_t at = roles.find(axis.role);
      return axis.size == (at == std::string::npos ? 1 : array.shape[at]);
    });
    if (fits) return roles;
  }
  fail("{} has the shape {}, which does not fit WholeExtent", quote(array.path), fmt::join(array.shape, " x "));
}

}  // namespace

void read_vtkhdf(Reading& reading, const ContainerPtr& container) {
  const Node top = container->node("VTKHDF");
  const std::string type = text_of(top.attributes, "Type");
  if (type.empty() ? !top.attributes.contains("WholeExtent") : type != "ImageData") {
    fail("it holds {}, and only ImageData is a volume", type.empty() ? "a mesh" : quote(type));
  }
  VtkGrid grid = vtkhdf_grid(top.attributes);
  const Array array = container->array(choose_vtk_array(reading, *container));
  grid.cells = array.path.starts_with("VTKHDF/CellData/");
  reading.loaded.format = "VTKHDF";
  take_array(reading, container, array, vtkhdf_roles(array, grid, std::ranges::count(top.members, "Steps") != 0));
  place_on(reading, grid);
}

}  // namespace voxloupe::io::hdf5
