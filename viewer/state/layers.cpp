#include "viewer/state/layers.hpp"

#include <algorithm>

#include "viewer/state/plane_edits.hpp"

namespace voxloupe {

void add_layers(View& view, const std::vector<Layer>& layers) {
  for (const Layer& layer : layers) {
    const bool room = visible_layer_count(view) < kMaxLayers;
    view.scene.layers.push_back(layer);
    view.scene.layers.back().visible &= room;
  }
}

void remove_layer(View& view, std::size_t index) {
  if (view.scene.layers.size() < 2) return;
  const SlicePlane plane = world_plane(view);
  view.scene.layers.erase(view.scene.layers.begin() + std::ptrdiff_t(index));
  if (index == 0) set_world_plane(view, plane);
}

void remove_layers(View& view, const std::function<bool(const Layer&)>& unwanted) {
  if (std::ranges::all_of(view.scene.layers, unwanted)) view.scene.layers.clear();
  for (std::size_t i = view.scene.layers.size(); i-- > 0;) {
    if (unwanted(view.scene.layers[i])) remove_layer(view, i);
  }
}

std::size_t replace_layers(View& view, DataId replaced, const std::vector<Layer>& layers) {
  std::vector<Layer>& all = view.scene.layers;
  const auto goes = [&](const Layer& layer) { return layer.data->id == replaced; };
  const std::ptrdiff_t place = std::ranges::find_if(all, goes) - all.begin();
  std::erase_if(all, goes);
  add_layers(view, layers);
  std::rotate(all.begin() + place, all.end() - std::ssize(layers), all.end());
  return place;
}

void swap_layers(View& view, std::size_t index) {
  const SlicePlane plane = world_plane(view);
  std::swap(view.scene.layers[index], view.scene.layers[index + 1]);
  if (index == 0) set_world_plane(view, plane);
}

void set_style(Layer& layer, LayerStyle style) {
  constexpr float kFilledOpacity = 0.5F;  // as an overlay of labels is first shown
  if (style == LayerStyle::LabelOutlines && layer.opacity == kFilledOpacity) layer.opacity = 1;
  if (style == LayerStyle::Labels && layer.style == LayerStyle::LabelOutlines && layer.opacity == 1)
    layer.opacity = kFilledOpacity;
  layer.style = style;
}

void set_threshold(Layer& layer, double threshold) {
  layer.threshold = threshold;
  if (threshold > 0 && layer.blend == Blend::Threshold) layer.blend = Blend::Over;
}

void take_contrast(Layer& layer, const Layer& from) {
  layer.channels = from.channels;
  layer.style = from.style;
  layer.window = from.window;
  layer.transfer = from.transfer;
  layer.level = from.level;
  layer.threshold = from.threshold;
  layer.contour_spacing = 0;
}

void keep_components(Layer& a, Layer& b) {
  const bool alike = a.volume.layout.channels == b.volume.layout.channels;
  if (alike && (a.channels.mode == ChannelMode::Magnitude || b.channels.mode == ChannelMode::Magnitude)) {
    const auto is_single = [](const Layer& layer) { return layer.channels.mode == ChannelMode::Single; };
    a.channels = b.channels = is_single(a) ? a.channels : Channels{};
  }
}

std::size_t windowed_layer(const Scene& scene, std::size_t selected) {
  const auto windowed = [](const Layer& layer) { return layer.visible && layer.style == LayerStyle::Image; };
  const auto first = std::ranges::find_if(scene.layers, windowed);
  return windowed(scene.layers[selected]) || first == scene.layers.end() ? selected : first - scene.layers.begin();
}

bool shows_data(const View& view, DataId data) {
  return std::ranges::any_of(view.scene.layers, [&](const Layer& layer) { return layer.data->id == data; });
}

bool keeps_layers(const View& earlier, const View& later) {
  const auto parted = std::ranges::mismatch(earlier.scene.layers, later.scene.layers, {}, &Layer::id, &Layer::id);
  return parted.in1 == earlier.scene.layers.end();
}

int visible_layer_count(const View& view) { return int(std::ranges::count(view.scene.layers, true, &Layer::visible)); }

}  // namespace voxloupe
