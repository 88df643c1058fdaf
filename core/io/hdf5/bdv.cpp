#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/bytes/xml.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/hdf5/attribute_values.hpp"
#include "core/io/hdf5/chunks.hpp"
#include "core/io/hdf5/conventions.hpp"
#include "core/io/hdf5/spim_data.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/voxel_types.hpp"

namespace voxloupe::io {
namespace hdf5 {
namespace {

/// The numbers of the members that are named by `letter` and digits, in rising order.
std::vector<std::int64_t> numbered_members(const Node& group, char letter) {
  std::vector<std::int64_t> numbers;
  for (const std::string_view name : group.members) {
    const auto number = name.size() > 2 && name[0] == letter ? to_integer(name.substr(1)) : std::nullopt;
    if (number) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

SpimData spim_data_within(Container& container, const Node& root) {
  SpimData data{.time_points = numbered_members(root, 't')};
  for (const std::int64_t id : numbered_members(root, 's')) {
    data.setups.push_back({.id = id, .others = std::to_string(id)});
  }
  for (const std::int64_t point : data.time_points) {
    const std::vector<std::int64_t> held = numbered_members(container.node(fmt::format("t{:05}", point)), 's');
    for (const ViewSetup& setup : data.setups) {
      if (!std::ranges::binary_search(held, setup.id)) data.missing.emplace(point, setup.id);
    }
  }
  return data;
}

// Setups that differ only in their channel, and lie on one grid, are the channels of one series.
std::vector<ViewSetup> choose_setups(Reading& reading, const SpimData& data) {
  std::vector<std::vector<ViewSetup>> all;
  for (const ViewSetup& setup : data.setups) {
    const auto same = std::ranges::find_if(all, [&](const std::vector<ViewSetup>& series) {
      const ViewSetup& first = series.front();
      return first.others == setup.others && first.size == setup.size &&
             first.world_from_voxel == setup.world_from_voxel;
    });
    (same == all.end() ? all.emplace_back() : *same).push_back(setup);
  }
  std::vector<std::string> descriptions;
  for (const std::vector<ViewSetup>& series : all) {
    const ViewSetup& first = series.front();
    descriptions.push_back(fmt::format("{}{}", first.name.empty() ? fmt::format("setup {}", first.id) : first.name,
                                       series.size() > 1 ? fmt::format(", with {} channels", series.size()) : ""));
  }
  return all[choose_series(reading, std::move(descriptions), 0)];
}

PathOfView cells_of(const SpimData& data, const std::vector<ViewSetup>& setups, std::size_t level) {
  return [points = data.time_points, missing = data.missing, setups, level](std::int64_t channel, std::int64_t frame) {
    const std::pair view(points[frame], setups[channel].id);
    return missing.contains(view) ? "" : fmt::format("t{:05}/s{:02}/{}/cells", view.first, view.second, level);
  };
}

// The levels that all the channels have, as three factors for each.
std::vector<double> shared_resolutions(Container& container, const std::vector<ViewSetup>& setups) {
  std::vector<double> shared;
  for (const ViewSetup& setup : setups) {
    const std::vector<double> own = container.numbers(fmt::format("s{:02}/resolutions", setup.id));
    if (&setup == setups.data()) shared = own;
    shared.resize((std::ranges::mismatch(shared, own).in1 - shared.begin()) / 3 * 3);
    if (shared.empty()) fail("setup {} lists no resolution that its series has", setup.id);
  }
  return shared;
}

void read_views(Reading& reading, const ContainerPtr& container, const SpimData& data) {
  const std::vector<ViewSetup> setups = choose_setups(reading, data);
  const ViewSetup& first = setups.front();
  const auto channels = std::ssize(setups);
  const auto frames = std::ssize(data.time_points);
  // Unless the setup names its type, as newer files do, signed integers hold the bits of unsigned ones.
  const std::string type = text_of(container->node(fmt::format("s{:02}", first.id)).attributes, "dataType");

  const std::vector<double> factors = shared_resolutions(*container, setups);
  std::vector<PyramidLevel> levels(factors.size() / 3);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    PathOfView path_of = cells_of(data, setups, i);
    std::string path;
    for (std::int64_t view = 0; path.empty() && view < channels * frames; ++view) {
      path = path_of(view % channels, view / channels);
    }
    if (path.empty()) fail("setup {} has no images", first.id);
    const Array model = container->array(path);
    levels[i].array = stacked(container, model, model.shape, false, channels, frames, std::move(path_of));
    if (!type.starts_with("int")) levels[i].array.array.type = as_unsigned(model.element.type);
    const glm::dvec3 factor(factors[3 * i], factors[3 * i + 1], factors[3 * i + 2]);
    levels[i].world_from_voxel = first.world_from_voxel * affine(scaling(factor), (factor - 1.0) / 2.0);
  }

  reading.loaded.format = "BigDataViewer";
  place_unoriented(reading, first.world_from_voxel, first.unit);
  take_pyramid(reading, std::move(levels));
  if (channels > 1) {
    reading.volume().channel_kind = ChannelKind::Fluorescence;
    for (const ViewSetup& setup : setups) reading.volume().channel_looks.push_back({setup.channel});
  }
  if (first.moves) reading.warn("The transforms change with time, and that of the first time point places them all.");
  const auto absent = std::ranges::count_if(
      data.missing, [&](const auto& view) { return std::ranges::count(setups, view.second, &ViewSetup::id) != 0; });
  if (absent > 0) reading.warn("{} of its {} views are missing, and are shown as empty.", absent, channels * frames);
}

}  // namespace

bool is_bdv(Container& container, const Node& root) {
  const std::vector<std::int64_t> setups = numbered_members(root, 's');
  return !setups.empty() && !numbered_members(root, 't').empty() &&
         container.node(fmt::format("s{:02}/resolutions", setups.front())).kind == Node::Kind::Dataset;
}

void read_bdv(Reading& reading, const ContainerPtr& container, const Node& root) {
  if (const std::optional<Path> xml = find_beside(reading.path, reading.path.stem().string() + ".xml")) {
    std::optional<SpimData> data;
    try {
      data = read_spim_data(*xml);
    } catch (const Error& error) {
      reading.warn("{} is not used: {}.", quote(xml->filename().string()), error.what());
    }
    if (data && equivalent(data->images, reading.path)) {
      reading.uses(*xml);
      reading.note("{} places the volume.", quote(xml->filename().string()));
      return read_views(reading, container, *data);
    }
  }
  reading.note("There is no XML file for it, so the finest voxels are taken to be cubes of size 1.");
  read_views(reading, container, spim_data_within(*container, root));
}

}  // namespace hdf5

bool is_bdv_xml(std::string_view head) {
  return starts_as_xml(head) && head.find("<SpimData") != std::string_view::npos;
}

void read_bdv_xml(Reading& reading) {
  const hdf5::SpimData data = hdf5::read_spim_data(reading.path);
  reading.uses(data.images);
  reading.note("The images are read from {}.",
               quote(data.images.lexically_proximate(folder_of(reading.path)).string()));
  naming(data.images.filename(), [&] {
    const auto container = std::make_shared<hdf5::Container>(File(data.images).path());
    container->node("");
    hdf5::read_views(reading, container, data);
    hdf5::note_links(reading, *container);
  });
}

}  // namespace voxloupe::io
