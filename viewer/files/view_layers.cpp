#include "viewer/files/view_layers.hpp"

#include <algorithm>
#include <list>

#include "core/scene/presets.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/results.hpp"

namespace voxloupe {
namespace {

/// The files of one view. Layers of the same file share its voxels.
class ViewFiles {
 public:
  ViewFiles(bool for_window, std::vector<std::string>& warnings) : for_window_(for_window), warnings_(warnings) {}

  std::shared_ptr<LayerDetails> fill(Layer& layer, const FileRequest& file, const Progress& progress) {
    const LoadedVolume& loaded = read(file, progress);
    layer.volume = loaded.volume;
    check_selection(layer);
    LayerDetails details{file, loaded.format, loaded.file_type, loaded.notes};
    details.origin = loaded.origin;
    if (for_window_ && loaded.statistics) {
      details.statistics = shown_statistics({loaded.volume, 0, layer.channels}, *loaded.statistics, {progress.stop});
    }
    return std::make_shared<LayerDetails>(std::move(details));
  }

 private:
  const LoadedVolume& read(const FileRequest& file, const Progress& progress) {
    for (const auto& [earlier, loaded] : read_) {
      if (earlier.path == file.path && earlier.options == file.options) return loaded;
    }
    LoadedVolume loaded = load_volume(file.path, file.options, stage(progress, 0, 0.5));
    if (for_window_) {
      keep_in_memory(loaded.volume, stage(progress, 0.5, 0.8));
      complete_statistics(loaded, stage(progress, 0.8, 1));
    }
    for (const Note& note : loaded.notes) {
      if (note.warning) warnings_.push_back(fmt::format("{}: {}", loaded.volume.name, note.text));
    }
    return read_.emplace_back(file, std::move(loaded)).second;
  }

  bool for_window_;
  std::vector<std::string>& warnings_;
  std::list<std::pair<FileRequest, LoadedVolume>> read_;
};

}  // namespace

SavedView open_view(const std::filesystem::path& argument, const std::function<Engine&()>& engine, bool for_window,
                    const Progress& progress) {
  SavedView saved = read_view(argument);
  View& view = saved.view;
  ViewFiles files(for_window, saved.warnings);
  const auto count = double(view.details.size());
  try {
    for (std::size_t i = 0; i < view.details.size(); ++i) {
      const Progress share = stage(progress, double(i) / count, double(i + 1) / count);
      Layer& layer = view.scene.layers[i];
      if (const std::optional<Recipe> recipe = view.details[i]->recipe) {
        const OpenedLayer result = remake_result(engine(), *recipe, share);
        layer.volume = result.layer.volume;
        view.details[i] = result.details;
        check_selection(layer);
      } else {
        view.details[i] = files.fill(layer, view.details[i]->file, share);
      }
    }
  } catch (const Error& error) {
    fail("{}: {}", view_name(argument), error.what());
  }
  if (!saved.arrangement) {
    view.crosshair = transform_point(world_from_space(view.base(), view.scene.sampler.space), view.plane.center);
  }
  return saved;
}

}  // namespace voxloupe
