// The statistics of layers in labels and regions, as the window, the commands and scripts ask for them.
#pragma once

#include <span>

#include "core/volume/region_statistics.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

using StatisticsTable = std::vector<RegionStatistics>;

struct TableQuery {
  Layer values;
  std::optional<Layer> labels;
  std::vector<Region> regions;  // with none, the whole volume
  glm::dmat4 space_from_world{1};
  std::optional<double> above;
  bool all_frames = false;  // labels that have frames too follow along
};

/// Such as "Sphere 2".
std::string region_name(const Region& region, std::size_t index);

/// A heading, and a line for each row. A figure that is NaN is an empty cell.
std::string table_csv(std::span<const RegionStatistics> rows);

/// The selected layer if it is labels, or else the topmost that is. Null where none is.
const Layer* label_layer(const View& view, std::size_t selected);

/// The layer whose values the tables count: the selected one if it is an image, or else the lowest image, preferring
/// visible ones. With none it is the selected one.
const Layer& counted_layer(const View& view, std::size_t selected);

/// The labels in a list such as "1,5,12". Throws Error for other text.
std::vector<std::int64_t> parse_labels(std::string_view text);

}  // namespace voxloupe
