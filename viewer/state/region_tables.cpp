#include "viewer/state/region_tables.hpp"

#include <charconv>

#include "viewer/state/csv.hpp"

namespace voxloupe {

std::string region_name(const Region& region, std::size_t index) {
  return fmt::format("{} {}", region.shape == RegionShape::Sphere ? "Sphere" : "Box", index + 1);
}

std::string table_csv(std::span<const RegionStatistics> rows) {
  const bool by_frame = !rows.empty() && rows.front().frame;
  const bool has_share = !rows.empty() && rows.front().fraction_above;
  std::string csv = fmt::format("{}label,name,voxels,volume,mean,sd,min,max,centroid_x,centroid_y,centroid_z{}\n",
                                by_frame ? "frame," : "", has_share ? ",fraction_above" : "");
  const auto add = [&](double figure) { csv += std::isnan(figure) ? "," : fmt::format(",{}", figure); };
  for (const RegionStatistics& row : rows) {
    if (row.frame) csv += fmt::format("{},", *row.frame);
    csv += fmt::format("{},{},{}", row.label ? std::to_string(*row.label) : "", csv_quoted(row.name), row.voxels);
    for (const double figure : {row.volume, row.mean, row.sd, row.min, row.max}) add(figure);
    for (int axis = 0; axis < 3; ++axis) add(row.centroid[axis]);
    if (row.fraction_above) add(*row.fraction_above);
    csv += '\n';
  }
  return csv;
}

const Layer* label_layer(const View& view, std::size_t selected) {
  const std::vector<Layer>& layers = view.scene.layers;
  const auto is_labels = [](const Layer& layer) { return layer.style != LayerStyle::Image; };
  if (selected < layers.size() && is_labels(layers[selected])) return &layers[selected];
  const auto found = std::find_if(layers.rbegin(), layers.rend(), is_labels);
  return found == layers.rend() ? nullptr : &*found;
}

const Layer& counted_layer(const View& view, std::size_t selected) {
  const std::vector<Layer>& layers = view.scene.layers;
  if (layers[selected].style == LayerStyle::Image) return layers[selected];
  const Layer& best = *std::ranges::min_element(
      layers, {}, [](const Layer& layer) { return std::pair(layer.style != LayerStyle::Image, !layer.visible); });
  return best.style == LayerStyle::Image ? best : layers[selected];
}

std::vector<std::int64_t> parse_labels(std::string_view text) {
  std::vector<std::int64_t> labels;
  for (std::size_t at = 0; (at = text.find_first_not_of(", ", at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(", ", at) - at);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), labels.emplace_back());
    if (error != std::errc() || end != word.data() + word.size()) fail("labels are whole numbers, as in 1,5,12");
    at += word.size();
  }
  return labels;
}

}  // namespace voxloupe
