#include "viewer/state/field_edits.hpp"

#include "core/scene/presets.hpp"
#include "viewer/state/data_set.hpp"
#include "viewer/state/render_modes.hpp"

namespace voxloupe {

void show_distance_field(View& view, std::size_t index) {
  Layer& layer = view.scene.layers[index];
  layer.style = LayerStyle::Image;
  layer.blend = Blend::Over;
  apply_preset(layer, Preset::DistanceField, statistics_of(layer));
  set_layer_mode(view, index, RenderMode::Iso);
  // The slice is opaque, and would hide half of the surface.
  view.style.show_plane = false;
}

}  // namespace voxloupe
