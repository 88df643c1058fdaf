#include "viewer/window/loading.hpp"

#include <unistd.h>

#include "core/engine/slice.hpp"
#include "core/scene/presets.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

/// A stage of some work, which takes its progress from `from` to `to`.
Progress stage(const Progress& whole, double from, double to) {
  return {whole.stop, [&whole, from, to](double fraction) { whole.report(from + (to - from) * fraction); }};
}

bool fits_in_memory(const Volume& volume) {
  const double memory = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return double(volume.layout.frame_bytes()) * volume.frames < memory / 2;
}

std::vector<OpenedLayer> open_file(FileRequest file, bool overlay, const std::shared_future<StartedEngine>& engine,
                                   const Progress& progress) {
  LoadedVolume loaded = load_volume(file.path, file.options, stage(progress, 0, 0.5));
  if (fits_in_memory(loaded.volume)) loaded.volume = in_memory(loaded.volume, stage(progress, 0.5, 0.75));
  const Statistics& whole = complete_statistics(loaded, stage(progress, 0.75, 0.88));
  if (std::filesystem::exists(file.path)) file.path = std::filesystem::absolute(file.path);

  std::vector<OpenedLayer> opened;
  Scene scene;
  for (auto& [layer, statistics] : first_layers(loaded.volume, 0, whole, overlay, stage(progress, 0.88, 0.92))) {
    if (scene.layers.size() < kMaxLayers) scene.layers.push_back(layer);
    opened.push_back({layer, std::make_shared<LayerDetails>(LayerDetails{file, loaded.format, loaded.file_type,
                                                                         loaded.notes, std::move(statistics)})});
  }
  progress.report(0.92);
  prepare_scene(*engine.get().engine, scene);
  return opened;
}

}  // namespace

std::string load_title(const LoadRequest& request) {
  if (request.files.size() > 1) return fmt::format("Opening {} files", request.files.size());
  const std::filesystem::path& path = request.files.front().path;
  return "Opening " + (path.has_filename() ? path : path.parent_path()).filename().string();
}

Jobs::Outcome load_files(const LoadRequest& request, const std::shared_future<StartedEngine>& engine,
                         const Progress& progress) {
  std::vector<OpenedLayer> layers;
  std::vector<Message> messages;
  const auto count = double(request.files.size());
  for (std::size_t i = 0; i < request.files.size(); ++i) {
    const bool overlay = request.as_overlays || i > 0;
    try {
      const Progress share = stage(progress, double(i) / count, double(i + 1) / count);
      for (OpenedLayer& layer : open_file(request.files[i], overlay, engine, share)) layers.push_back(std::move(layer));
    } catch (const Error& error) {
      if (!overlay) throw;
      messages.push_back({error.what()});
    }
  }
  return [request, layers, messages](Workspace& workspace) {
    workspace.messages = messages;
    if (layers.empty()) return;
    if (request.as_overlays && !workspace.view.empty()) {
      workspace.selected = workspace.view.scene.layers.size();
      add_layers(workspace.view, layers);
    } else {
      workspace.selected = 0;
      workspace.view = first_view(layers, workspace.view);
    }
    if (!request.adjust) return;
    View adjusted = workspace.view;
    request.adjust(adjusted);
    workspace.view = adjusted;
  };
}

}  // namespace voxloupe
