#include <map>

#include "core/io/axes.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/looks.hpp"
#include "core/io/units.hpp"
#include "core/io/zarr/image.hpp"
#include "core/io/zarr/own_attributes.hpp"

namespace voxloupe::io::zarr {
namespace {

/// Of several pyramids of one image, the first is the usual one.
const Json& first_multiscale(const Node& group) {
  const Json& all = member(ome_attributes(group), "multiscales");
  return elements(all).empty() ? all : all.front();
}

/// Applies a list of transformations after those that `placement` has. Returns whether there was any.
bool add_transformations(Reading& reading, const Json& list, Placement& placement) {
  for (const Json& step : elements(list)) {
    const std::string type = text_of(member(step, "type"));
    if (type == "sequence") add_transformations(reading, member(step, "transformations"), placement);
    if (type == "identity" || type == "sequence") continue;
    const auto values = numbers_of(member(step, type), placement.scale.size());
    if (!values || !is_one_of(type, {"scale", "translation"})) {
      reading.warn("A transformation of type {} is not a scale or translation for each axis, and is ignored.",
                   quote(type));
      continue;
    }
    for (std::size_t axis = 0; axis < values->size(); ++axis) {
      const double factor = type == "scale" ? (*values)[axis] : 1;
      placement.scale[axis] *= factor;
      placement.translation[axis] = placement.translation[axis] * factor + (type == "scale" ? 0 : (*values)[axis]);
    }
  }
  return !elements(list).empty();
}

// Since version 0.6 the axes are those of the coordinate system that the levels' transformations lead to.
const Json& axes_in(const Json& multiscale) {
  for (const Json& step : elements(member(member(multiscale, "datasets").front(), "coordinateTransformations"))) {
    for (const Json& system : elements(member(multiscale, "coordinateSystems"))) {
      if (member(system, "name") == member(member(step, "output"), "name")) return member(system, "axes");
    }
  }
  return member(multiscale, "axes");
}

// Axes are objects since version 0.4, were names in 0.3, and were always these five before.
void read_axes(Reading& reading, const Json& axes, Image& image) {
  const Shape& shape = image.levels[0].array.shape;
  std::vector<std::string> names;
  for (const Json& axis : elements(axes)) {
    const std::string type = text_of(member(axis, "type"));
    names.push_back(type == "time" || type == "channel" ? type
                                                        : text_of(axis.is_string() ? axis : member(axis, "name")));
    image.units.push_back(text_of(member(axis, "unit")));
  }
  if (names.empty() && shape.size() == 5) names = {"t", "c", "z", "y", "x"};
  if (!names.empty() && names.size() != shape.size())
    fail("it names {} axes, and its array has {}", names.size(), shape.size());
  image.roles = axis_roles(reading, shape, names);
}

void read_looks(const Json& omero, Volume& volume) {
  const std::span<const Json> channels = elements(member(omero, "channels"));
  if (std::ssize(channels) != volume.layout.channels) return;
  for (const Json& channel : channels) {
    ChannelLook look{text_of(member(channel, "label")), color_from_hex(text_of(member(channel, "color")))};
    const std::optional<double> start = number_of(member(member(channel, "window"), "start"));
    const std::optional<double> end = number_of(member(member(channel, "window"), "end"));
    if (start && end) look.window = window_between(*start, *end);
    look.visible = member(channel, "active") != false;
    volume.channel_looks.push_back(std::move(look));
  }
}

// The specification leaves the names of properties open.
void read_label_looks(const Json& image_label, Volume& volume) {
  std::map<std::int64_t, LabelLook> by_label;
  const auto look_for = [&](const Json& entry) -> LabelLook& {
    const std::int64_t label = integer_of(member(entry, "label-value")).value_or(0);
    return by_label.try_emplace(label, LabelLook{label}).first->second;
  };
  for (const Json& entry : elements(member(image_label, "colors"))) {
    const auto rgba = numbers_of(member(entry, "rgba"), 4);
    if (rgba) look_for(entry).color = color_from({(*rgba)[0], (*rgba)[1], (*rgba)[2]}, 255);
  }
  for (const Json& entry : elements(member(image_label, "properties"))) {
    for (const char* key : {"class", "label", "name"}) {
      if (member(entry, key).is_string()) look_for(entry).name = text_of(member(entry, key));
    }
  }
  std::vector<LabelLook> looks;
  looks.reserve(by_label.size());
  for (auto& [label, look] : by_label) looks.push_back(std::move(look));
  take_label_looks(volume, std::move(looks));
}

double frame_seconds_in(const Image& image) {
  const std::size_t axis = image.roles.find('t');
  if (axis >= image.units.size()) return 0;
  return step_in_seconds(image.levels[0].placement.scale[axis], image.units[axis]);
}

}  // namespace

const Json& ome_attributes(const Node& group) {
  const Json& nested = member(group.attributes, "ome");
  return nested.is_object() ? nested : group.attributes;
}

std::vector<std::string> ome_level_paths(const Node& group) {
  constexpr std::size_t kMostLevels = 64;
  std::vector<std::string> paths;
  if (group.is_array || group.dialect == Dialect::N5) return paths;
  for (const Json& level : elements(member(first_multiscale(group), "datasets"))) {
    if (paths.size() == kMostLevels) fail("its pyramid has more than {} levels", kMostLevels);
    paths.push_back(key_in(group.path, checked_path(text_of(member(level, "path")))));
  }
  return paths;
}

void read_ome_image(Reading& reading, Hierarchy& hierarchy, const Node& group) {
  const Json& attributes = ome_attributes(group);
  const Json& multiscale = first_multiscale(group);
  const std::string version = text_of(member(attributes.contains("version") ? attributes : multiscale, "version"));
  // Since version 0.6 the pyramid's own transformations do not follow the levels', but lead to further worlds.
  const bool has_systems = multiscale.contains("coordinateSystems");
  const Json& shared = member(multiscale, "coordinateTransformations");
  if (has_systems && !shared.empty()) reading.note("The transformations to other coordinate systems are not applied.");
  Image image;
  const std::vector<std::string> paths = ome_level_paths(group);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (i > 0 && int(i) > reading.options.resolution && hierarchy.find(paths[i]) == nullptr) {
      reading.warn("The level {} is missing, so the pyramid ends before it.", quote(paths[i]));
      break;
    }
    ImageLevel& level = image.add_level(array_at(hierarchy, paths[i]));
    // Version 0.2 has its chunks in nested folders, and is older than Zarr's way to say so.
    if (version == "0.2" && !hierarchy.find(paths[i])->metadata.contains("dimension_separator"))
      level.array.key_separator = "/";
    const Json& own = member(member(multiscale, "datasets")[i], "coordinateTransformations");
    if (add_transformations(reading, own, level.placement)) {
      image.placed = true;
    } else {
      for (std::size_t axis = 0; axis < level.array.shape.size(); ++axis) {
        level.placement.scale[axis] = image.downsampling(level, axis) * image.levels[0].placement.scale[axis];
      }
    }
    if (!has_systems) image.placed |= add_transformations(reading, shared, level.placement);
  }
  read_axes(reading, axes_in(multiscale), image);

  reading.loaded.format = to_real(version) ? "OME-Zarr " + version : "OME-Zarr";
  Volume& volume = reading.volume();
  volume.frame_seconds = frame_seconds_in(image);
  take_image(reading, std::move(image), hierarchy.store());
  if (volume.layout.channels > 1 && volume.channel_kind != ChannelKind::Complex)
    volume.channel_kind = ChannelKind::Fluorescence;
  if (is_integer(volume.layout.type) &&
      (attributes.contains("image-label") || ('/' + group.path).find("/labels/") != std::string::npos)) {
    mark_as_labels(volume);
    read_label_looks(member(attributes, "image-label"), volume);
  }
  read_looks(member(attributes, "omero"), volume);
  if (reading.options.axes.empty()) apply_own_attributes(member(group.attributes, kOwnAttribute), volume);
}

}  // namespace voxloupe::io::zarr
