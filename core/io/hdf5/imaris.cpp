#include <algorithm>

#include "core/io/hdf5/attribute_values.hpp"
#include "core/io/hdf5/chunks.hpp"
#include "core/io/hdf5/conventions.hpp"
#include "core/io/looks.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io::hdf5 {
namespace {

/// How many members named "STEM 0", "STEM 1" and so on a group has. There is at least one.
int count_numbered(Container& container, const std::string& path, std::string_view stem) {
  std::vector<std::string> members = container.node(path).members;
  std::ranges::sort(members);
  int count = 0;
  while (std::ranges::binary_search(members, fmt::format("{} {}", stem, count))) ++count;
  if (count == 0) fail("\"{}/{} 0\" is missing", path, stem);
  return count;
}

std::string channel_group(int level, std::int64_t frame, std::int64_t channel) {
  return fmt::format("DataSet/ResolutionLevel {}/TimePoint {}/Channel {}", level, frame, channel);
}

// The datasets are padded to whole chunks.
ChunkedArray imaris_level(const ContainerPtr& container, int level, int channels, int frames) {
  const std::string group = channel_group(level, 0, 0);
  const Array model = container->array(group + "/Data");
  const Attributes attributes = container->node(group).attributes;
  Shape shape = model.shape;
  for (std::size_t i = 0; shape.size() == 3 && i < 3; ++i) {
    const std::string name = fmt::format("ImageSize{}", "ZYX"[i]);
    const double size = number_or(attributes, name, double(shape[i]));
    if (!(size >= 1 && size <= double(shape[i]))) {
      fail("{} of resolution {} is {:g}, and its data hold {}", name, level, size, shape[i]);
    }
    shape[i] = std::int64_t(size);
  }
  return stacked(container, model, shape, true, channels, frames, [level](std::int64_t channel, std::int64_t frame) {
    return channel_group(level, frame, channel) + "/Data";
  });
}

ChannelLook imaris_look(const Attributes& attributes) {
  ChannelLook look{text_of(attributes, "Name")};
  if (look.name == "(name not specified)") look.name.clear();
  const std::vector<double> color = numbers_of(attributes, "Color");
  if (color.size() == 3) look.color = color_from({color[0], color[1], color[2]}, 1);
  const std::vector<double> range = numbers_of(attributes, "ColorRange");
  if (range.size() == 2) look.window = window_between(range[0], range[1]);
  return look;
}

glm::dvec3 sizes_in(const PyramidLevel& level) {
  const StoredArray& array = level.array.array;
  return {array.extent('x'), array.extent('y'), array.extent('z')};
}

// Each level fills the same box, whose corners are the outer faces of the voxels.
void place_in_extent(Reading& reading, const Attributes& image, std::vector<PyramidLevel>& levels) {
  glm::dvec3 corner(0);
  glm::dvec3 size(0);
  std::string missing;
  for (int axis = 0; axis < 3; ++axis) {
    corner[axis] = number_or(image, fmt::format("ExtMin{}", axis), 0);
    size[axis] = number_or(image, fmt::format("ExtMax{}", axis), corner[axis]) - corner[axis];
    if (std::isfinite(size[axis]) && size[axis] != 0) continue;
    size[axis] = sizes_in(levels.front())[axis];
    corner[axis] = -0.5;
    if (size[axis] > 1) missing += fmt::format("{}{}", missing.empty() ? "" : " or ", "xyz"[axis]);
  }
  if (!missing.empty()) reading.warn("The file gives no extent along {}, so a spacing of 1 is assumed.", missing);
  for (PyramidLevel& level : levels) {
    const glm::dvec3 spacing = size / sizes_in(level);
    level.world_from_voxel = affine(scaling(spacing), corner + spacing / 2.0);
  }
  place_unoriented(reading, levels.front().world_from_voxel, text_of(image, "Unit"));
}

}  // namespace

bool is_imaris(Container& container, const Node& root) {
  return std::ranges::count(root.members, "DataSet") != 0 &&
         std::ranges::count(container.node("DataSet").members, "ResolutionLevel 0") != 0;
}

void read_imaris(Reading& reading, const ContainerPtr& container) {
  const int frames = count_numbered(*container, "DataSet/ResolutionLevel 0", "TimePoint");
  const int channels = count_numbered(*container, "DataSet/ResolutionLevel 0/TimePoint 0", "Channel");
  std::vector<PyramidLevel> levels(count_numbered(*container, "DataSet", "ResolutionLevel"));
  for (int i = 0; i < std::ssize(levels); ++i) levels[i].array = imaris_level(container, i, channels, frames);
  place_in_extent(reading, container->node("DataSetInfo/Image").attributes, levels);

  reading.loaded.format = "Imaris";
  take_pyramid(reading, std::move(levels));
  Volume& volume = reading.volume();
  if (channels > 1) volume.channel_kind = ChannelKind::Fluorescence;
  for (int i = 0; i < channels; ++i) {
    volume.channel_looks.push_back(imaris_look(container->node(fmt::format("DataSetInfo/Channel {}", i)).attributes));
  }
}

}  // namespace voxloupe::io::hdf5
