#include "viewer/state/render_modes.hpp"

#include <algorithm>
#include <array>

namespace voxloupe {

void set_layer_mode(View& view, std::size_t index, RenderMode mode) {
  std::vector<Layer>& layers = view.scene.layers;
  if (view.style.mode_of(layers[index]) == mode) return;
  layers[index].mode = mode == view.style.mode ? std::nullopt : std::optional(mode);
  if (std::ranges::all_of(layers, [&](const Layer& layer) { return view.style.mode_of(layer) == mode; })) {
    set_modes(view, std::array{mode});
  }
}

void set_modes(View& view, std::span<const RenderMode> modes) {
  view.style.mode = modes.back();
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    const bool own = i < modes.size() && modes[i] != modes.back();
    view.scene.layers[i].mode = own ? std::optional(modes[i]) : std::nullopt;
  }
}

std::vector<RenderMode> visible_modes(const View& view) {
  std::vector<RenderMode> modes;
  for (const Layer& layer : view.scene.layers) {
    const RenderMode mode = view.style.mode_of(layer);
    if (layer.visible && std::ranges::count(modes, mode) == 0) modes.push_back(mode);
  }
  return modes;
}

}  // namespace voxloupe
