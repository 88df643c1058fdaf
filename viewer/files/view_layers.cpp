#include "viewer/files/view_layers.hpp"

#include "viewer/files/first_picture.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/results.hpp"

namespace voxloupe {
namespace {

/// The first release read a segmentation's layers as frames, and found channels in some files that have one.
void fit_to_reading(Layer& layer, const Volume& volume) {
  layer.volume = volume;
  const int channels = volume.layout.channels;
  if (volume.channel_kind == ChannelKind::Labels && layer.channels.mode == ChannelMode::Color &&
      layer.style != LayerStyle::Image)
    layer.channels = {ChannelMode::Single, std::min(layer.frame, channels - 1)};
  if (volume.holds_labels && volume.frames == 1) layer.frame = 0;
  if (channels == 1) layer.channels.index = 0;
  check_selection(layer);
}

/// `layers` are all that show the file, and the first is where the file first appears in the view.
DataSet read_for(std::span<Layer* const> layers, bool overlay, bool for_window, const Progress& progress) {
  const FileRequest& file = layers.front()->data->file;
  LoadedVolume loaded = load_volume(file.path, file.options, stage(progress, 0, 0.5));
  if (!for_window) return data_set_of(loaded, file, overlay);
  keep_in_memory(loaded.volume, stage(progress, 0.5, 0.8));
  for (Layer* layer : layers) fit_to_reading(*layer, loaded.volume);
  const Progress counting = stage(progress, 0.8, 1);
  if (const int frame = layers.front()->frame; frame > 0) {
    loaded.statistics = quick_statistics(loaded.volume, frame, counting);
  }
  const Statistics& whole = complete_statistics(loaded, counting);
  DataSet data = data_set_of(loaded, file, overlay);
  for (Layer* layer : layers) {
    if (data.find_shown(layer->channels) == nullptr)
      data.set_shown(count_shown(*layer, whole, overlay, {progress.stop}));
  }
  return data;
}

/// Gives a layer its data set, and with it the later layers of the same file.
void fill_layer(SavedView& saved, std::size_t index, SharedEngine& engine, bool for_window, const Progress& progress) {
  std::vector<Layer>& all = saved.view.scene.layers;
  const std::shared_ptr<const DataSet> named = all[index].data;
  std::vector<Layer*> layers{&all[index]};
  for (Layer& later : std::span(all).subspan(index + 1)) {
    if (!named->recipe && !later.data->recipe && later.data->file == named->file) layers.push_back(&later);
  }
  const auto data =
      std::make_shared<const DataSet>(named->recipe ? remake_result(*engine.get(), *named->recipe, progress)
                                                    : read_for(layers, index > 0, for_window, progress));
  for (Layer* layer : layers) {
    if (layer->id == LayerId{}) layer->id = new_layer_id();
    layer->data = data;
    fit_to_reading(*layer, data->volume);
  }
  for (const Note& note : data->notes) {
    if (note.warning) saved.warnings.push_back(fmt::format("{}: {}", data->volume.name, note.text));
  }
}

}  // namespace

SavedView open_view(SavedView saved, const std::filesystem::path& argument, SharedEngine& engine, bool for_window,
                    const Progress& progress) {
  View& view = saved.view;
  try {
    for (std::size_t i = 0; i < view.scene.layers.size(); ++i) {
      if (view.scene.layers[i].volume.source) continue;
      fill_layer(saved, i, engine, for_window, nth_stage(progress, i, view.scene.layers.size()));
    }
  } catch (const Error& error) {
    fail("{}: {}", view_name(argument), error.what());
  }
  link_results(view);
  if (!saved.arrangement) {
    view.crosshair = transform_point(world_from_space(view.base(), view.scene.sampler.space), view.plane.center);
  }
  return saved;
}

}  // namespace voxloupe
