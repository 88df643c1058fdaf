#include "core/io/hdf5/dimensions.hpp"

#include "core/io/bytes/text.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io::hdf5 {
namespace {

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
      const std::string axis = lower_case(text_of(scale.attributes, "axis"));
      dimension.name = is_one_of(axis, {"x", "y", "z", "t"}) ? axis : Path(scales[i]).filename().string();
      if (scale.kind == Node::Kind::Dataset && !is_bare_dimension(scale.attributes)) dimension.coordinates = scales[i];
    }
    if (labels.size() == dimensions.size() && !labels[i].empty()) dimension.name = labels[i];
  }
  return dimensions;
}

ValueScale packing_in(const Attributes& attributes) {
  return {number_or(attributes, "scale_factor", 1), number_or(attributes, "add_offset", 0)};
}

std::optional<Coordinates> coordinates_of(Container& container, const Dimension& dimension) {
  if (dimension.coordinates.empty()) return std::nullopt;
  const Attributes attributes = container.node(dimension.coordinates).attributes;
  const std::vector<double> stored = container.numbers(dimension.coordinates);
  const auto at = [stored, scale = packing_in(attributes)](std::int64_t i) { return scale.real(stored[i]); };
  return Coordinates{std::ssize(stored), at, text_of(attributes, "units")};
}

}  // namespace voxloupe::io::hdf5
