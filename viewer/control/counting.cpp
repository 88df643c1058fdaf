#include "viewer/control/counting.hpp"

#include "core/scene/layer_look.hpp"
#include "core/scene/shown_values.hpp"

namespace voxloupe {

StatisticsTable count_table(const TableQuery& query, const Progress& progress, Engine* engine, Uploads uploads) {
  const bool has_gpu = engine != nullptr && engine->backend().kind() == BackendChoice::Cuda;
  StatisticsTable table;
  Layer values = query.values;
  std::optional<Layer> labels = query.labels;
  const std::size_t regions = std::max<std::size_t>(query.regions.size(), 1);
  const std::size_t parts = regions * (query.all_frames ? values.volume.frames : 1);
  for (std::size_t part = 0; part < parts; ++part) {
    if (query.all_frames) values.frame = int(part / regions);
    if (query.all_frames && labels && labels->volume.frames == values.volume.frames) labels->frame = values.frame;
    RegionQuery one{.values = shown_volume(values), .space_from_world = query.space_from_world, .above = query.above};
    if (labels) one.labels = shown_volume(*labels);
    if (!query.regions.empty()) one.region = query.regions[part % regions];
    const Progress share = nth_stage(progress, part, parts);
    auto counted = has_gpu ? sum_textures(*engine, one, values, labels, uploads, share) : std::nullopt;
    for (RegionStatistics& row : region_statistics(one, share, std::move(counted))) {
      if (one.region) row.name = region_name(*one.region, part % regions);
      if (labels && row.label) row.name = look_of_label(*labels, *row.label).name;
      if (query.all_frames) row.frame = values.frame;
      table.push_back(std::move(row));
    }
  }
  return table;
}

}  // namespace voxloupe
