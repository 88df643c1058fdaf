#include "viewer/live/first_picture.hpp"

#include <tbb/task_arena.h>

#include "core/engine/slice.hpp"
#include "core/scene/presets.hpp"

namespace voxloupe {

std::vector<OpenedLayer> first_picture(LoadedVolume& loaded, const FileRequest& file, bool overlay,
                                       const Progress& progress) {
  const Statistics& whole = complete_statistics(loaded, progress);
  std::vector<OpenedLayer> layers;
  for (auto& [layer, statistics] : first_layers(loaded.volume, 0, whole, overlay, progress)) {
    auto details = std::make_shared<LayerDetails>(
        LayerDetails{file, loaded.format, loaded.file_type, loaded.notes, std::move(statistics)});
    details->origin = loaded.origin;
    details->revision = loaded.volume.revision;
    if (is_live(file)) details->automatic = look_of(layer);
    layers.push_back({std::move(layer), std::move(details)});
  }
  return layers;
}

void prepare_ahead(const CurrentEngine& engine, const Volume& volume) {
  try {
    if (const std::shared_ptr<Engine> current = engine.get()) prepare_scene(*current, {.layers = {{volume}}});
  } catch (const Error&) {
    return;
  }
}

std::shared_ptr<const LayerDetails> count_again(const OpenedLayer& opened, bool overlay, const Progress& progress) {
  const Layer& layer = opened.layer;
  auto details = std::make_shared<LayerDetails>(*opened.details);
  details->revision = layer.volume.revision;
  // While voxels keep coming, most cores are left to the frames, and to the program that is being watched.
  const int cores = tbb::this_task_arena::max_concurrency();
  tbb::task_arena few(layer.volume.revision > 0 ? std::clamp(cores / 4, 1, 4) : cores);
  const auto count = [&] {
    LoadedVolume loaded{layer.volume, {}, {}, details->automatic ? std::vector<Note>{} : details->notes};
    loaded.statistics = compute_statistics(layer.volume, layer.frame, progress);
    const Statistics& whole = complete_statistics(loaded, progress);
    details->notes = loaded.notes;
    if (!details->automatic) {
      details->statistics = shown_statistics(layer, whole, progress);
      return;
    }
    Layer look = *details->automatic;
    look.volume = layer.volume;
    if (layer.volume.layout.channels > 1 || layer.channels != Channels{}) {
      details->statistics = show_channels(look, layer.channels, whole, progress);
    } else {
      std::tie(look, details->statistics) = first_layers(layer.volume, layer.frame, whole, overlay, progress).front();
    }
    details->automatic = look_of(look);
  };
  try {
    few.execute(count);
  } catch (const Error&) {
    return details;  // voxels that cannot be read are told of where they are drawn, and the old statistics stay
  }
  return details;
}

}  // namespace voxloupe
