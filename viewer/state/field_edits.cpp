#include "viewer/state/field_edits.hpp"

#include "core/scene/presets.hpp"
#include "viewer/state/render_modes.hpp"
#include "viewer/state/renewal.hpp"

namespace voxloupe {
namespace {

/// Where a layer is now, since the list, and the layer's voxels, may change while a job runs.
std::optional<std::size_t> index_now(const View& view, const OpenedLayer& wanted, std::size_t before) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    const Layer& other = view.scene.layers[i];
    if (is_same_layer(view, i, wanted) && other.channels == wanted.layer.channels && found != before) found = i;
  }
  return found;
}

}  // namespace

void show_distance_field(View& view, std::size_t index) {
  Layer& layer = view.scene.layers[index];
  layer.style = LayerStyle::Image;
  layer.blend = Blend::Over;
  apply_preset(layer, Preset::DistanceField, view.details[index]->statistics);
  set_layer_mode(view, index, RenderMode::Iso);
  // The slice is opaque, and would hide half of the surface.
  view.style.show_plane = false;
}

Jobs::Work channels_work(const View& view, std::size_t index, Channels channels) {
  return [before = OpenedLayer{view.scene.layers[index], view.details[index]}, index,
          channels](const Progress& progress) -> Jobs::Outcome {
    Layer shown = before.layer;
    const Statistics whole = quick_statistics(shown.volume, shown.frame, progress);
    const Statistics statistics = show_channels(shown, channels, whole, progress);
    if (shown.volume.channel_kind == ChannelKind::Stains && channels.mode == ChannelMode::Single) {
      apply_preset(shown, Preset::Microscopy, statistics);
    }
    return [before, index, shown, statistics](Workspace& workspace) {
      const auto place = index_now(workspace.view, before, index);
      if (!place) return;
      Layer& layer = workspace.view.scene.layers[*place];
      if (layer.volume.layout.channels != shown.volume.layout.channels) return;
      layer.channels = shown.channels;
      layer.style = shown.style;
      layer.window = shown.window;
      layer.colormap = shown.colormap;
      layer.transfer = shown.transfer;
      layer.level = shown.level;
      auto details = std::make_shared<LayerDetails>(*workspace.view.details[*place]);
      details->statistics = statistics;
      details->revision = shown.volume.revision;
      if (details->automatic) details->automatic = look_of(layer);
      workspace.view.details[*place] = std::move(details);
    };
  };
}

Jobs::Work search_work(const View& view, std::size_t index, Landmark landmark) {
  return [layer = view.scene.layers[index], details = view.details[index], index, landmark,
          from = view.crosshair](const Progress& progress) -> Jobs::Outcome {
    return
        [layer, details, index, landmark, found = find_voxel(layer, landmark, from, progress)](Workspace& workspace) {
          const auto place = index_now(workspace.view, {layer, details}, index);
          if (!place) return;
          const bool nonfinite = landmark == Landmark::NextNonfinite;
          if (!found) {
            const char* lacking = nonfinite                           ? "NaN or infinite voxel"
                                  : landmark == Landmark::LargestStep ? "two finite voxels side by side"
                                                                      : "finite voxel";
            return workspace.report({fmt::format("{} has no {}.", layer.volume.name, lacking), false});
          }
          workspace.view.scene.layers[*place].mark_nonfinite |= nonfinite;
          workspace.arrangement.show_crosshair = true;
          go_to_voxel(workspace.view, layer.volume, *found);
        };
  };
}

}  // namespace voxloupe
