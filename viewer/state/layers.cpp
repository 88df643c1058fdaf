#include "viewer/state/layers.hpp"

#include <algorithm>

#include "core/scene/color.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {

View first_view(const std::vector<OpenedLayer>& layers, const View& previous) {
  View view{.slice_size = previous.slice_size, .volume_size = previous.volume_size};
  // Not quite black, so that the edge of a volume with a black background can be seen.
  view.scene.background = glm::vec4(rgb(0x0d0e10), 1);
  view.style.show_plane = true;
  view.style.jitter = true;
  add_layers(view, layers);
  reset_plane(view);
  reset_camera(view);
  return view;
}

void add_layers(View& view, const std::vector<OpenedLayer>& layers) {
  for (const OpenedLayer& opened : layers) {
    const bool room = visible_layer_count(view) < kMaxLayers;
    view.scene.layers.push_back(opened.layer);
    view.scene.layers.back().visible &= room;
    view.details.push_back(opened.details);
  }
}

void remove_layer(View& view, std::size_t index) {
  if (view.scene.layers.size() < 2) return;
  const SlicePlane plane = world_plane(view);
  view.scene.layers.erase(view.scene.layers.begin() + std::ptrdiff_t(index));
  view.details.erase(view.details.begin() + std::ptrdiff_t(index));
  if (index == 0) set_world_plane(view, plane);
}

int visible_layer_count(const View& view) { return int(std::ranges::count(view.scene.layers, true, &Layer::visible)); }

}  // namespace voxloupe
