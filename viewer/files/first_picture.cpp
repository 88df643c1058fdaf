#include "viewer/files/first_picture.hpp"

#include "core/scene/presets.hpp"

namespace voxloupe {

DataSet data_set_of(const LoadedVolume& loaded, const FileRequest& file, bool overlay) {
  return {new_data_id(), loaded.volume, file, loaded.format, loaded.file_type, loaded.notes, loaded.origin, overlay};
}

std::vector<Layer> first_picture(LoadedVolume& loaded, const FileRequest& file, bool overlay, const Progress& progress,
                                 int frame) {
  const Statistics& whole = complete_statistics(loaded, progress);
  DataSet data = data_set_of(loaded, file, overlay);
  std::vector<Layer> layers;
  for (auto& [layer, statistics] : first_layers(loaded.volume, frame, whole, overlay, progress)) {
    data.shown.emplace_back(layer, std::move(statistics));
    layers.push_back(std::move(layer));
  }
  attach(layers, std::move(data));
  return layers;
}

ShownValues count_shown(Layer layer, const Statistics& whole, bool overlay, const Progress& progress) {
  if (layer.volume.layout.channels > 1 || layer.channels != Channels{}) {
    Statistics shown = show_channels(layer, layer.channels, whole, progress);
    return {std::move(layer), std::move(shown)};
  }
  return {first_layers(layer.volume, layer.frame, whole, overlay, progress).front().first, whole};
}

}  // namespace voxloupe
