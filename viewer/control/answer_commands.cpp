#include "core/io/color_table.hpp"
#include "core/io/write/mesh_files.hpp"
#include "core/scene/layer_look.hpp"
#include "core/scene/shown_values.hpp"
#include "viewer/control/controller.hpp"

namespace voxloupe {

void Controller::open_color_table(LayerId id, const std::filesystem::path& path) {
  tasks_.start(TaskList::Kind::Open, "Opening " + path.filename().string(), [this, id, path](const Progress&) {
    return [this, id, table = load_color_table(path)] {
      if (const auto index = view().index_of(id)) add_label_looks(workspace_.view.scene.layers[*index], table);
    };
  });
}

void Controller::save_surface(LayerId id, const Solid& solid, const std::filesystem::path& path) {
  check_outputs({&path, 1}, {});
  const auto work = [this, volume = shown_volume(layer(id)), solid, path](const Progress& progress) {
    const Mesh mesh = extract_mesh(volume, solid, stage(progress, 0, 0.7));
    save_mesh(path, mesh, volume.geometry, stage(progress, 0.7, 1));
    return [this, words = fmt::format("Saved {}, with {} triangles", path.filename().string(), mesh.triangles.size())] {
      workspace_.confirmation = words;
    };
  };
  tasks_.start(TaskList::Kind::Save, "Saving " + path.filename().string(), work);
}

}  // namespace voxloupe
