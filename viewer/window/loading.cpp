#include "viewer/window/loading.hpp"

#include "core/engine/slice.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/view_layers.hpp"
#include "viewer/live/first_picture.hpp"

namespace voxloupe {
namespace {

void open_volume(LoadedVolume loaded, FileRequest file, bool overlay, const std::shared_future<StartedEngine>& engine,
                 const Progress& progress, LoadResult& result) {
  keep_in_memory(loaded.volume, stage(progress, 0, 0.5));
  file.path = lasting_path(file.path);
  const std::vector<OpenedLayer> layers = first_picture(loaded, file, overlay, stage(progress, 0.5, 0.85));
  Scene scene;
  for (const OpenedLayer& opened : layers) {
    if (scene.layers.size() < kMaxLayers) scene.layers.push_back(opened.layer);
  }
  progress.report(0.85);
  prepare_scene(*engine.get().engine, scene);

  result.layers.insert(result.layers.end(), layers.begin(), layers.end());
  for (const Note& note : loaded.notes) {
    if (note.warning) result.messages.push_back({fmt::format("{}: {}", loaded.volume.name, note.text), false});
  }
  if (file.path.is_absolute()) result.opened.push_back(file);
}

void open_saved_view(const std::filesystem::path& path, const std::shared_future<StartedEngine>& engine,
                     const Progress& progress, LoadResult& result) {
  const auto started = [&]() -> Engine& { return *engine.get().engine; };
  SavedView saved = open_view(path, started, true, stage(progress, 0, 0.92));
  prepare_scene(started(), saved.view.scene);
  for (const std::string& warning : saved.warnings) result.messages.push_back({warning, false});
  if (!is_inline_view(path)) result.opened.push_back({lasting_path(path)});
  result.saved = std::move(saved);
}

/// Opens the first file of a request, or returns false and adds a question about it.
bool open_first(LoadRequest request, const std::shared_future<StartedEngine>& engine, const Progress& progress,
                LoadResult& result) {
  const FileRequest& file = request.files.front();
  if (is_view(file.path)) {
    if (request.as_overlays) fail("{}: a saved view cannot be an overlay; open it first", view_name(file.path));
    open_saved_view(file.path, engine, progress, result);
    return true;
  }
  LoadedVolume loaded;
  try {
    loaded = request.first_read ? *request.first_read : load_volume(file.path, file.options, stage(progress, 0, 0.5));
  } catch (const NeedsRawLayout&) {
    result.questions.push_back({request, raw_length(file.path)});
    return false;
  }
  // One file of a series says which is meant.
  if (loaded.series.size() > 1 && !file.options.series && std::filesystem::is_directory(file.path)) {
    request.first_read = std::make_shared<LoadedVolume>(std::move(loaded));
    result.questions.push_back({request});
    return false;
  }
  for (Note& note : loaded.notes) {
    // That there are other series needs no warning once the user has chosen.
    if (request.first_read && note.text.find("--series") != std::string::npos) note.warning = false;
  }
  open_volume(std::move(loaded), file, request.as_overlays, engine, stage(progress, 0.5, 1), result);
  return true;
}

}  // namespace

std::string load_title(const LoadRequest& request) {
  if (request.files.size() > 1) return fmt::format("Opening {} files", request.files.size());
  const std::filesystem::path& path = request.files.front().path;
  if (is_inline_view(path)) return "Opening the view";
  return "Opening " + (path.has_filename() ? path : path.parent_path()).filename().string();
}

LoadResult load_files(const LoadRequest& request, const std::shared_future<StartedEngine>& engine,
                      const Progress& progress) {
  LoadResult result;
  const auto count = double(request.files.size());
  for (std::size_t i = 0; i < request.files.size(); ++i) {
    const Progress share = stage(progress, double(i) / count, double(i + 1) / count);
    if (i == 0 && !request.as_overlays) {
      if (!open_first(request, engine, share, result)) break;
      continue;
    }
    try {
      open_first({{request.files[i]}, true, nullptr, i == 0 ? request.first_read : nullptr}, engine, share, result);
    } catch (const Error& error) {
      result.messages.push_back({error.what()});
    }
  }
  return result;
}

}  // namespace voxloupe
