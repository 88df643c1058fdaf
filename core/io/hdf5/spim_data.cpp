#include "core/io/hdf5/spim_data.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "core/io/bytes/xml.hpp"
#include "core/io/paths.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io::hdf5 {
namespace {

std::string_view text_in(pugi::xml_node parent, std::string_view name) {
  return trim(child_named(parent, name).child_value());
}

Path images_of(const Path& xml, pugi::xml_node top, pugi::xml_node loader) {
  const std::string_view format = loader.attribute("format").value();
  const std::string_view name = text_in(loader, "hdf5");
  if (name.empty()) fail("its images are stored as {}, not in HDF5; open them without this file", quote(format));
  std::optional<Path> found = find_beside(xml, (Path(text_in(top, "BasePath")) / name).lexically_normal().string());
  if (!found) found = find_beside(xml, name.substr(name.find_last_of("/\\") + 1));  // they have moved together
  if (!found) fail("the file {} with its images is missing", quote(name));
  return *found;
}

// A pattern is like "0, 5-9, 20-40:10".
std::vector<std::int64_t> time_points_of(pugi::xml_node element) {
  constexpr std::size_t kMost = 1 << 20;
  std::vector<std::int64_t> points;
  const auto add = [&](std::string_view first, std::string_view last, std::string_view step) {
    const auto number = [](std::string_view text) {
      const std::int64_t value = integer(text, "a time point");
      if (value < 0 || value > INT32_MAX) fail("there can be no time point {}", value);
      return value;
    };
    const std::int64_t stride = std::max<std::int64_t>(number(step), 1);
    for (std::int64_t point = number(first), end = number(last); point <= end; point += stride) {
      if (points.size() == kMost) fail("it lists more than {} time points", kMost);
      points.push_back(point);
    }
  };
  if (child_named(element, "first")) add(text_in(element, "first"), text_in(element, "last"), "1");
  for (const pugi::xml_node id : children_named(element, "id")) add(id.child_value(), id.child_value(), "1");
  for (const std::string_view part : split(text_in(element, "integerpattern"), ",")) {
    const std::vector<std::string_view> words = split(part, "-: ");
    if (!words.empty()) add(words[0], words[words.size() > 1 ? 1 : 0], words.size() > 2 ? words[2] : "1");
  }
  if (points.empty()) fail("it lists no time points");
  return points;
}

glm::dmat4 transform_of(pugi::xml_node registration) {
  glm::dmat4 product(1);
  for (const pugi::xml_node transform : children_named(registration, "ViewTransform")) {
    const std::vector<double> rows = reals(text_in(transform, "affine"), 12, "a view's transform");
    product *= glm::dmat4(glm::transpose(glm::make_mat3x4(rows.data())));
  }
  return product;
}

std::pair<std::int64_t, std::int64_t> view_of(pugi::xml_node element) {
  const Fields fields = attributes_of(element);
  return {integer(fields.at("timepoint"), "a view's time point"), integer(fields.at("setup"), "a view's setup")};
}

std::string channel_name(pugi::xml_node setups, std::string_view id) {
  for (const pugi::xml_node list : children_named(setups, "Attributes")) {
    for (const pugi::xml_node channel : children_named(list, "Channel")) {
      if (text_in(channel, "id") == id) return std::string(text_in(channel, "name"));
    }
  }
  return "";
}

/// A setup's transform at each time point.
using Transforms = std::map<std::int64_t, glm::dmat4>;

ViewSetup setup_of(pugi::xml_node element, const SpimData& data, std::map<std::int64_t, Transforms>& transforms) {
  ViewSetup setup{.id = integer(text_in(element, "id"), "a setup's id"),
                  .name = std::string(text_in(element, "name")),
                  .size = std::string(text_in(element, "size"))};
  for (const pugi::xml_node attribute : child_named(element, "attributes").children()) {
    if (lower_case(attribute.name()) == "channel") {
      setup.channel = channel_name(element.parent(), trim(attribute.child_value()));
    } else if (lower_case(attribute.name()) != "displaysettings") {
      setup.others += fmt::format("{}={} ", attribute.name(), trim(attribute.child_value()));
    }
  }

  const Transforms& own = transforms[setup.id];
  const auto first = std::ranges::find_if(data.time_points, [&](std::int64_t point) { return own.contains(point); });
  if (first != data.time_points.end()) setup.world_from_voxel = own.at(*first);
  setup.moves = std::ranges::any_of(own, [&](const auto& entry) { return entry.second != setup.world_from_voxel; });

  // BigStitcher scales its world so that the finest step is 1, and then its unit is not that of the voxels.
  if (const pugi::xml_node voxel = child_named(element, "voxelSize"); !text_in(voxel, "size").empty()) {
    const double size = reals(text_in(voxel, "size"), 3, "voxelSize").front();
    if (std::abs(glm::length(setup.world_from_voxel[0]) - size) < 0.05 * size) setup.unit = text_in(voxel, "unit");
  }
  return setup;
}

}  // namespace

SpimData read_spim_data(const Path& xml) {
  constexpr std::uint64_t kLongestXml = 1 << 30;
  const File file(xml);
  if (file.size() > kLongestXml) fail("it is too long to be BigDataViewer's XML");
  std::string text = file.head(kLongestXml);
  pugi::xml_document document;
  parse_xml(document, text);
  const pugi::xml_node top = child_named(document, "SpimData");
  const pugi::xml_node sequence = child_named(top, "SequenceDescription");
  if (!sequence) fail("it is not BigDataViewer's XML: there is no SpimData with a SequenceDescription");

  SpimData data{.images = images_of(xml, top, child_named(sequence, "ImageLoader")),
                .time_points = time_points_of(child_named(sequence, "Timepoints"))};
  for (const pugi::xml_node view : children_named(child_named(sequence, "MissingViews"), "MissingView")) {
    data.missing.insert(view_of(view));
  }
  std::map<std::int64_t, Transforms> transforms;
  for (const pugi::xml_node view : children_named(child_named(top, "ViewRegistrations"), "ViewRegistration")) {
    const auto [time_point, setup] = view_of(view);
    transforms[setup][time_point] = transform_of(view);
  }
  for (const pugi::xml_node setup : children_named(child_named(sequence, "ViewSetups"), "ViewSetup")) {
    data.setups.push_back(setup_of(setup, data, transforms));
  }
  if (data.setups.empty()) fail("it lists no view setups");
  return data;
}

}  // namespace voxloupe::io::hdf5
