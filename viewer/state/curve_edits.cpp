#include "viewer/state/curve_edits.hpp"

#include <algorithm>
#include <cmath>

namespace voxloupe {

double height_of_opacity(double opacity) { return std::cbrt(std::clamp(opacity, 0.0, 1.0)); }
float opacity_at_height(double height) { return float(std::pow(std::clamp(height, 0.0, 1.0), 3)); }

std::size_t add_curve_point(TransferFunction& curve, double value) {
  const glm::vec4 there = curve.points.empty() ? glm::vec4(1, 1, 1, 0) : curve.at(value);
  const auto above = std::ranges::upper_bound(curve.points, value, {}, &TransferPoint::value);
  const auto added = curve.points.insert(above, {value, glm::vec3(there), there.a});
  return std::size_t(added - curve.points.begin());
}

void move_curve_point(TransferFunction& curve, std::size_t index, double value, float opacity) {
  std::vector<TransferPoint>& points = curve.points;
  if (index > 0) value = std::max(value, points[index - 1].value);
  if (index + 1 < points.size()) value = std::min(value, points[index + 1].value);
  points[index].value = value;
  points[index].opacity = std::clamp(opacity, 0.0F, 1.0F);
}

void remove_curve_point(TransferFunction& curve, std::size_t index) {
  if (curve.points.size() > 2) curve.points.erase(curve.points.begin() + std::ptrdiff_t(index));
}

void shift_curve(TransferFunction& curve, double by) {
  for (TransferPoint& point : curve.points) point.value += by;
}

void set_colormap(Layer& layer, Colormap map) {
  layer.colormap = map;
  layer.tint.reset();
  layer.surface_color = colormap_color(map, 0.85F);
  // A map's dark end would be lost against the background.
  std::vector<TransferPoint>& points = layer.transfer.points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const float along = points.size() > 1 ? float(i) / float(points.size() - 1) : 1;
    points[i].color = colormap_color(map, glm::mix(0.45F, 1.0F, along));
  }
}

void choose_preset(Layer& layer, Preset preset, const Statistics& statistics) {
  // These colours came with a preset.
  if (std::exchange(layer.contour_spacing, 0) > 0 && layer.colormap == Colormap::Coolwarm)
    layer.colormap = Colormap::Gray;
  if (layer.colormap == Colormap::ColdHot && preset == Preset::Auto) preset = Preset::Signed;
  if (layer.colormap == Colormap::ColdHot) std::tie(layer.colormap, layer.threshold) = std::pair(Colormap::Gray, 0);
  apply_preset(layer, preset, statistics);
}

void switch_log_scale(Layer& layer, const Statistics& statistics) {
  layer.log_scale = !layer.log_scale;
  if (!layer.log_scale || layer.window.low <= 0) layer.window = automatic_window(layer, statistics);
}

ValueRange plotted_range(const Layer& layer, const Statistics& statistics) {
  ValueRange range{std::min(layer.window.low, layer.window.high), std::max(layer.window.low, layer.window.high)};
  const auto include = [&](double value) { range = {std::min(range.low, value), std::max(range.high, value)}; };
  for (const TransferPoint& point : layer.transfer.points) include(point.value);
  if (statistics.finite > 0) {
    const double reach = 2 * (range.high - range.low);
    const ValueRange near{range.low - reach, range.high + reach};
    for (const double fraction : {1e-5, 1 - 1e-5})
      include(std::clamp(statistics.quantile(fraction), near.low, near.high));
    for (const double fraction : {0.05, 0.95}) include(statistics.quantile(fraction));
  }
  const double margin = range.high > range.low ? 0.02 * (range.high - range.low) : 1;
  return {range.low - margin, range.high + margin};
}

std::vector<double> histogram_heights(const Statistics& statistics, ValueRange range, int most) {
  // Bars narrower than the gaps between values would make a comb.
  const auto filled = std::ranges::count_if(
      statistics.bins, [&](const Statistics::Bin& bin) { return bin.high >= range.low && bin.low <= range.high; });
  const bool discrete = std::ranges::all_of(statistics.bins, [](const auto& bin) { return bin.low == bin.high; });
  const int bars = discrete && filled > 16 ? int(std::min<std::ptrdiff_t>(most, filled)) : most;
  std::vector<double> heights = statistics.histogram(range.low, range.high, std::max(bars, 1));
  const double top = std::log1p(std::max(std::ranges::max(heights), 1.0));
  for (double& height : heights) height = std::log1p(height) / top;
  return heights;
}

}  // namespace voxloupe
