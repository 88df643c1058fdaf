#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/hdf5/conventions.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io::hdf5 {
namespace {

std::vector<std::string> texts_of(const Attributes& attributes, const std::string& name) {
  return attributes.contains(name) ? attributes.at(name).texts : std::vector<std::string>();
}

std::string signal_in(Container& container, const std::string& path, const Node& group) {
  if (const std::string signal = text_of(group.attributes, "signal"); !signal.empty()) return path + '/' + signal;
  if (text_of(group.attributes, "NX_class") != "NXdata") return "";
  // Before 2014 the dataset itself was marked.
  for (const std::string& member : group.members) {
    std::string candidate = fmt::format("{}/{}", path, member);
    if (numbers_of(container.node(candidate).attributes, "signal") == std::vector{1.0}) return candidate;
  }
  return "";
}

std::string signal_below(Container& container, const std::string& path, const Node& group, int depth) {
  constexpr int kDeepest = 8;
  if (std::string signal = signal_in(container, path, group); !signal.empty() || depth == kDeepest) return signal;
  if (const std::string next = text_of(group.attributes, "default"); !next.empty()) {
    const std::string below = next.starts_with('/') ? next : path + '/' + next;
    return signal_below(container, below, container.node(below), depth + 1);
  }
  if (depth > 1) return "";
  for (const std::string& member : group.members) {
    const std::string below = fmt::format("{}/{}", path, member);
    Node node;
    try {
      node = container.node(below);
    } catch (const Error&) {
      continue;  // the listing has reported it
    }
    if (text_of(node.attributes, "NX_class") != (depth == 0 ? "NXentry" : "NXdata")) continue;
    if (std::string signal = signal_below(container, below, node, depth + 1); !signal.empty()) return signal;
  }
  return "";
}

std::vector<std::string> nexus_axes(Container& container, const std::string& path, const Attributes& attributes) {
  const std::string folder = Path(path).parent_path();
  const Attributes group = container.node(folder).attributes;
  if (text_of(group, "NX_class") != "NXdata") return {};
  std::vector<std::string> paths;
  for (const std::string& text : texts_of(group.contains("axes") ? group : attributes, "axes")) {
    for (const std::string_view name : split(text, ":,")) {
      paths.push_back(name == "." ? "" : fmt::format("{}/{}", folder, trim(name)));
    }
  }
  return paths;
}

struct Steps {
  double first = 0;
  double step = 1;
};

// A histogram's coordinates are the edges of its bins, and there is one more of them.
std::optional<Steps> steps_of(Reading& reading, const std::vector<double>& positions, std::size_t size, char role) {
  if (positions.size() != size && positions.size() != size + 1) return std::nullopt;
  const double step = positions.size() == 1 ? 1 : (positions.back() - positions.front()) / double(positions.size() - 1);
  if (!std::isfinite(step) || step == 0 || !std::isfinite(positions.front())) return std::nullopt;
  double apart = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    apart = std::max(apart, std::abs((positions[i] - positions.front()) / step - double(i)));
  }
  if (apart > 0.05) {
    reading.warn("The coordinates along {} are uneven, and voxels are shown up to {:.2g} steps from their places.",
                 role, apart);
  }
  return Steps{positions.front() + (positions.size() > size ? step / 2 : 0), step};
}

}  // namespace

std::string nexus_signal(Container& container, const Node& root) { return signal_below(container, "", root, 0); }

std::vector<Dimension> dimensions_of(Container& container, const Array& array, const Attributes& attributes) {
  std::vector<std::string> scales = texts_of(attributes, "DIMENSION_LIST");
  if (scales.empty()) scales = nexus_axes(container, array.path, attributes);
  const std::vector<std::string> labels = texts_of(attributes, "DIMENSION_LABELS");
  std::vector<Dimension> dimensions(array.shape.size());
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    Dimension& dimension = dimensions[i];
    if (scales.size() == dimensions.size() && !scales[i].empty()) {
      const Node scale = container.node(scales[i]);
      const std::string axis = lower(text_of(scale.attributes, "axis"));
      dimension.name = is_one_of(axis, {"x", "y", "z", "t"}) ? axis : Path(scales[i]).filename().string();
      if (scale.kind == Node::Kind::Dataset && !is_bare_dimension(scale.attributes)) dimension.coordinates = scales[i];
    }
    if (labels.size() == dimensions.size() && !labels[i].empty()) dimension.name = labels[i];
  }
  return dimensions;
}

bool place_by_coordinates(Reading& reading, Container& container, const std::vector<Dimension>& dimensions,
                          std::string_view roles) {
  glm::dvec3 first(0);
  glm::dvec3 step(1);
  std::array<std::string, 3> units;
  bool placed = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t stored = roles.find("xyz"[axis]);
    if (stored == std::string_view::npos || dimensions[stored].coordinates.empty()) continue;
    const std::string& path = dimensions[stored].coordinates;
    try {
      const Attributes attributes = container.node(path).attributes;
      const ValueScale scale{number_or(attributes, "scale_factor", 1), number_or(attributes, "add_offset", 0)};
      std::vector<double> positions = container.numbers(path);
      for (double& position : positions) position = scale.real(position);
      const auto steps = steps_of(reading, positions, reading.volume().layout.dims[axis], roles[stored]);
      if (!steps) fail("{}: it does not give each voxel a place of its own", quote(path));
      first[axis] = steps->first;
      step[axis] = steps->step;
      units[axis] = text_of(attributes, "units");
      placed = true;
    } catch (const Error& error) {
      reading.warn("The coordinates along {} are not used: {}.", roles[stored], error.what());
    }
  }
  if (!placed) return false;
  const glm::dvec3 factors = in_first_unit(glm::dvec3(1), {units[0], units[1], units[2]});
  bool one_unit = true;
  for (int axis = 1; axis < 3; ++axis) one_unit &= units[axis].empty() || units[axis] == units[0] || factors[axis] != 1;
  if (!one_unit) {
    reading.note("The axes are in different units ({}, {} and {}); --spacing sets their proportions.", quote(units[0]),
                 quote(units[1]), quote(units[2]));
  }
  place_unoriented(reading, affine(scaling(step * factors), first * factors), one_unit ? units[0] : "");
  return true;
}

}  // namespace voxloupe::io::hdf5
