#include "viewer/files/view_snapshots.hpp"

#include "core/io/save.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/state/renewal.hpp"

namespace voxloupe {

void save_view_with_snapshots(const std::filesystem::path& path, SavedView saved, const Progress& progress) {
  View& view = saved.view;
  const auto count = double(view.details.size());
  for (std::size_t i = 0; i < view.details.size(); ++i) {
    if (!rests_on_live(*view.details[i])) continue;
    const std::filesystem::path file = lasting_path(path).replace_extension(fmt::format(".layer{}.nrrd", i));
    save_volume(file, view.scene.layers[i].volume, stage(progress, double(i) / count, double(i + 1) / count));
    view.details[i] = std::make_shared<LayerDetails>(LayerDetails{{file}});
  }
  save_view(path, saved);
}

}  // namespace voxloupe
