#include "core/scene/layer_look.hpp"

#include <algorithm>

#include "core/scene/color.hpp"

namespace voxloupe {
namespace {

/// With no opacity between two values. The lower may be minus infinity.
TransferFunction cleared(const TransferFunction& curve, double low, double high) {
  const auto at = [&](double value) { return TransferPoint{value, curve.at(value), curve.at(value).a}; };
  const auto shows_between = [&](const TransferPoint& point) {
    return point.value >= low && point.value <= high && point.opacity > 0;
  };
  if (at(low).opacity == 0 && at(high).opacity == 0 && std::ranges::none_of(curve.points, shows_between)) return curve;
  std::vector<TransferPoint> points;
  std::ranges::copy_if(curve.points, std::back_inserter(points), [&](const auto& point) { return point.value < low; });
  if (std::isfinite(low)) points.insert(points.end(), {at(low), {low, at(low).color, 0}});
  points.insert(points.end(), {{high, at(high).color, 0}, at(high)});
  std::ranges::copy_if(curve.points, std::back_inserter(points), [&](const auto& point) { return point.value > high; });
  return {std::move(points)};
}

std::span<const LabelLook> own_label_looks(const Layer& layer) {
  if (layer.style == LayerStyle::Image) return {};
  return {layer.label_looks.begin(), layer.label_looks.end()};
}

std::vector<LabelLook> laid_over(std::span<const LabelLook> upper, std::span<const LabelLook> lower) {
  std::vector<LabelLook> looks;
  looks.reserve(upper.size() + lower.size());
  std::ranges::set_union(upper, lower, std::back_inserter(looks), {}, &LabelLook::label, &LabelLook::label);
  return looks;
}

}  // namespace

ToneCurve tone_curve(const Layer& layer) {
  const auto [low, high] = layer.window;
  const double range = low > 0 ? std::clamp(high / low - 1, 0.0, 1e37) : 1e4;
  return {float(layer.gamma), layer.log_scale ? float(range) : 0};
}

glm::vec3 map_color(const Layer& layer, float position) {
  return layer.tint ? *layer.tint * std::clamp(position, 0.0F, 1.0F) : colormap_color(layer.colormap, position);
}

glm::vec3 window_color(const Layer& layer, float place) {
  const float position = tone_curve(layer)(place > 0 ? std::min(place, 1.0F) : 0);
  return map_color(layer, layer.inverted ? 1 - position : position);
}

std::span<const LabelLook> file_label_looks(const Layer& layer) {
  if (layer.style == LayerStyle::Image || !layer.volume.label_looks) return {};
  const int channel = layer.channels.mode == ChannelMode::Single ? layer.channels.index : 0;
  const auto own = std::ranges::equal_range(*layer.volume.label_looks, channel, {}, &LabelLook::channel);
  return {own.begin(), own.end()};
}

std::vector<LabelLook> label_looks_of(const Layer& layer) {
  return laid_over(own_label_looks(layer), file_label_looks(layer));
}

LabelLook look_of_label(const Layer& layer, std::int64_t label) {
  for (const std::span looks : {own_label_looks(layer), file_label_looks(layer)}) {
    const auto found = std::ranges::lower_bound(looks, label, {}, &LabelLook::label);
    if (found != looks.end() && found->label == label) return *found;
  }
  return {label};
}

void set_label_look(Layer& layer, const LabelLook& look) { add_label_looks(layer, {&look, 1}); }

void add_label_looks(Layer& layer, std::span<const LabelLook> table) {
  SharedList<LabelLook> looks;
  looks.edit() = laid_over(table, {layer.label_looks.begin(), layer.label_looks.end()});
  layer.label_looks = looks;
}

glm::vec3 color_of(const LabelLook& look) { return look.color.value_or(label_color(label_key(look.label))); }

Layer thresholded_in_3d(Layer layer) {
  if (layer.style != LayerStyle::Image) return layer;
  if (layer.threshold > 0) {
    layer.transfer = cleared(layer.transfer, -layer.threshold, layer.threshold);
    layer.level = std::copysign(std::max(std::abs(layer.level), layer.threshold), layer.level);
  }
  if (layer.blend == Blend::Threshold && layer.blend_hides_in_3d) {
    // The low end itself is clear, and it is often the background's value.
    const double least = layer.window.low + 1e-4 * (layer.window.high - layer.window.low);
    layer.transfer = cleared(layer.transfer, -HUGE_VAL, least);
    layer.level = std::max(layer.level, least);
  }
  return layer;
}

}  // namespace voxloupe
