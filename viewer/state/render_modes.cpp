#include "viewer/state/render_modes.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace voxloupe {

void set_layer_mode(View& view, std::size_t index, RenderMode mode) {
  std::vector<Layer>& layers = view.scene.layers;
  if (view.style.mode_of(layers[index]) == mode) return;
  layers[index].mode = mode == view.style.mode ? std::nullopt : std::optional(mode);
  if (!view.style.path.enabled &&
      std::ranges::all_of(layers, [&](const Layer& layer) { return view.style.mode_of(layer) == mode; })) {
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

PictureMode picture_mode(const RenderStyle& style) {
  return style.path.enabled ? PictureMode::Path : PictureMode(style.mode);
}

void set_picture_modes(View& view, std::span<const PictureMode> modes) {
  std::vector<RenderMode> own;
  for (const PictureMode mode : modes) own.push_back(mode == PictureMode::Path ? RenderMode::Dvr : RenderMode(mode));
  set_modes(view, own);
  view.style.path.enabled = std::ranges::count(modes, PictureMode::Path) > 0;
}

void choose_mode(View& view, PictureMode mode) {
  if (mode != PictureMode::Path) return set_picture_modes(view, std::array{mode});
  RenderStyle& style = view.style;
  if (std::exchange(style.path.enabled, true)) return;
  for (Layer& layer : view.scene.layers) {
    layer.mode = style.mode_of(layer) == RenderMode::Iso ? std::optional(RenderMode::Iso) : std::nullopt;
  }
  style.mode = RenderMode::Dvr;
  style.show_plane &= style.cut_at_plane;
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
