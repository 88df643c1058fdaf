#include "viewer/files/first_picture.hpp"

#include "core/scene/first_layers.hpp"
#include "core/scene/shown_values.hpp"

namespace voxloupe {
namespace {

/// The middle one of the labelled voxels in the slice that has most; none where the middle slice has any.
std::optional<glm::ivec3> labelled_voxel(const Layer& layer, const Progress& progress) {
  const glm::ivec3 dims = layer.volume.layout.dims;
  if (double(dims.x) * dims.y > 0x1p22 || voxel_count(dims) > 1 << 28) return std::nullopt;  // it would hold up opening
  const auto labelled_in = [&](int z) {
    if (progress.stop.stop_requested()) throw Cancelled();
    const auto values = read_reduced(layer.volume, layer.channels, {{0, 0, z}, {dims.x, dims.y, z + 1}}, layer.frame);
    std::vector<glm::ivec3> voxels;
    for (int i = 0; i < std::ssize(values); ++i) {
      if (values[i] != 0) voxels.emplace_back(i % dims.x, i / dims.x, z);
    }
    return voxels;
  };
  if (!labelled_in(dims.z / 2).empty()) return std::nullopt;
  std::vector<glm::ivec3> most;
  for (int z = 0; z < dims.z; ++z) {
    if (auto voxels = labelled_in(z); voxels.size() > most.size()) most = std::move(voxels);
  }
  return most.empty() ? std::nullopt : std::optional(most[most.size() / 2]);
}

}  // namespace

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
  if (layers.front().style == LayerStyle::Labels && !whole.estimated)
    data.labelled_voxel = labelled_voxel(layers.front(), progress);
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
