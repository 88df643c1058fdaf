#include "viewer/state/field_edits.hpp"

#include "core/scene/presets.hpp"
#include "viewer/state/layers.hpp"

namespace voxloupe {
namespace {

/// Where a layer is now, since the list may change while a job runs.
std::optional<std::size_t> place_of(const View& view, const Layer& layer, std::size_t before) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
    const Layer& other = view.scene.layers[i];
    if (other.volume.source == layer.volume.source && other.channels == layer.channels && found != before) found = i;
  }
  return found;
}

}  // namespace

void show_distance_field(View& view, std::size_t index) {
  Layer& layer = view.scene.layers[index];
  layer.style = LayerStyle::Image;
  layer.blend = Blend::Over;
  apply_preset(layer, Preset::DistanceField, view.details[index]->statistics);
  view.style.mode = RenderMode::Iso;
  // The slice is opaque, and would hide half of the surface.
  view.style.show_plane = false;
}

Jobs::Work channels_work(const View& view, std::size_t index, Channels channels) {
  return [before = view.scene.layers[index], index, channels](const Progress& progress) -> Jobs::Outcome {
    Layer shown = before;
    const Statistics whole = quick_statistics(shown.volume, shown.frame, progress);
    const Statistics statistics = show_channels(shown, channels, whole, progress);
    if (shown.volume.channel_kind == ChannelKind::Stains && channels.mode == ChannelMode::Single) {
      apply_preset(shown, Preset::Microscopy, statistics);
    }
    return [before, index, shown, statistics](Workspace& workspace) {
      const auto place = place_of(workspace.view, before, index);
      if (!place) return;
      Layer& layer = workspace.view.scene.layers[*place];
      layer.channels = shown.channels;
      layer.style = shown.style;
      layer.window = shown.window;
      layer.colormap = shown.colormap;
      layer.transfer = shown.transfer;
      layer.level = shown.level;
      auto details = std::make_shared<LayerDetails>(*workspace.view.details[*place]);
      details->statistics = statistics;
      workspace.view.details[*place] = std::move(details);
    };
  };
}

Jobs::Work search_work(const View& view, std::size_t index, Landmark landmark) {
  return [layer = view.scene.layers[index], index, landmark,
          from = view.crosshair](const Progress& progress) -> Jobs::Outcome {
    return [layer, index, landmark, found = find_voxel(layer, landmark, from, progress)](Workspace& workspace) {
      const auto place = place_of(workspace.view, layer, index);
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
