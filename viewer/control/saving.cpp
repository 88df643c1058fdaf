#include "core/io/save.hpp"
#include "core/io/write/mesh_files.hpp"
#include "core/scene/shown_values.hpp"
#include "viewer/control/controller.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/settings.hpp"
#include "viewer/files/view_command.hpp"
#include "viewer/pictures/exporting.hpp"
#include "viewer/pictures/movie_file.hpp"
#include "viewer/state/motion.hpp"

namespace voxloupe {
namespace {

/// Of two saves to one file, the later has the last word.
std::string key_of(const std::filesystem::path& path) { return "save " + lasting_path(path).string(); }

}  // namespace

TaskList::Work Controller::saving_view(const std::filesystem::path& path) {
  const SavedView saved = saved_view_of(workspace_);
  return [this, path, saved, earlier = written_, of_view = views_opened_](const Progress& progress) {
    return [this, path, view = saved.view, of_view, written = write_view(path, saved, earlier, progress)] {
      if (for_window()) remember([&](Settings& settings) { settings.add_recent({path}); });
      workspace_.confirmation = "Saved " + path.filename().string();
      if (of_view != views_opened_) return;
      workspace_.view_path = path;
      saved_.add_view(view);
      for (const auto& [file, stamp] : written) written_[file] = stamp;
    };
  };
}

void Controller::save_view(const std::filesystem::path& path) {
  check_outputs({&path, 1}, {});
  const TaskList::Work work = saving_view(path);
  const bool is_long = std::ranges::any_of(view().scene.layers, &DataSet::needs_snapshot, &Layer::data);
  tasks_.start(TaskList::Kind::Save, is_long ? "Saving " + path.filename().string() : "", work, key_of(path));
}

void Controller::save_layer(LayerId id, const std::filesystem::path& path) {
  check_outputs({&path, 1}, {});
  const auto work = [this, saved = layer(id), path](const Progress& progress) {
    save_volume(path, saved.volume, progress);
    return [this, saved, path] {
      saved_.add_voxels(saved);
      workspace_.report({fmt::format("Saved {}.", path.string()), false});
    };
  };
  tasks_.start(TaskList::Kind::Save, "Saving " + path.filename().string(), work, key_of(path));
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

void Controller::save_text(const std::filesystem::path& path, std::string text) {
  check_outputs({&path, 1}, {});
  const auto work = [this, path, text = std::move(text), inputs = input_files(view().scene.layers)](const Progress&) {
    check_outputs({&path, 1}, inputs);
    voxloupe::save_text(path, text);
    return [this, path] { workspace_.confirmation = "Saved " + path.filename().string(); };
  };
  tasks_.start(TaskList::Kind::Save, "", work, key_of(path));
}

void Controller::start_export(Export what) {
  const std::filesystem::path first = what.files.front();
  check_outputs({&first, 1}, {});
  if (const std::string obstacle = is_movie(first) ? movie_obstacle() : ""; !obstacle.empty()) fail("{}", obstacle);
  const std::string name = what.files.size() > 1 ? fmt::format("{} frames", what.frames) : first.filename().string();
  auto work = [this, name, what = std::move(what), inputs = input_files(view().scene.layers),
               engine = engine_](const Progress& progress) {
    check_outputs(what.files, inputs);
    write_export(*engine->get(), what, Pacing::ShortSteps, progress);
    return [this, name] { workspace_.confirmation = "Exported " + name; };
  };
  tasks_.start(TaskList::Kind::Export, "Exporting " + name, std::move(work));
}

Task<Volume> Controller::preview_export(Export what, int frame) {
  auto work = [what = std::move(what), frame, engine = engine_](const Progress& progress) {
    return preview_of_export(*engine->get(), what, frame, progress);
  };
  return executor_.submit({Priority::Compute, "preview"}, std::move(work));
}

std::string Controller::movie_obstacle() { return voxloupe::movie_obstacle(); }

std::string Controller::command_for(const PictureRequest& request, const std::string& output) const {
  return picture_command(view(), request, output);
}

}  // namespace voxloupe
