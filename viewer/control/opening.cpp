#include "core/io/color_table.hpp"
#include "core/io/paths.hpp"
#include "core/scene/layer_look.hpp"
#include "viewer/control/controller.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/settings.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/placement.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

/// More images of one folder than there can be layers are the slices of one volume.
bool are_slices(const std::vector<FileRequest>& files) {
  return files.size() > kMaxLayers && std::ranges::all_of(files, [&](const FileRequest& file) {
           std::error_code no;
           const bool image = io::has_ending(file.path, io::kSliceEndings) || !has_volume_ending(file.path);
           return image && file.path.parent_path() == files.front().path.parent_path() &&
                  is_regular_file(file.path, no);
         });
}

std::string opening_title(const OpenRequest& request) {
  if (request.files.size() > 1) return fmt::format("Opening {} files", request.files.size());
  const std::filesystem::path& path = request.files.front().path;
  if (is_inline_view(path) || request.recovered) return "Opening the view";
  return "Opening " + (path.has_filename() ? path : path.parent_path()).filename().string();
}

/// The layers as they will lie after those of `view`, with a warning for each that does not line up with the first.
std::vector<Layer> placed_overlays(View view, const std::vector<Layer>& added, bool takes_geometry,
                                   Workspace& workspace) {
  std::vector<Layer>& layers = view.scene.layers;
  const std::size_t first = layers.size();
  layers.insert(layers.end(), added.begin(), added.end());
  for (std::size_t i = first; i < layers.size(); ++i) {
    if (takes_geometry && could_take_geometry(view, i)) take_geometry(view, i);
    if (const auto warning = misplacement(view.base(), layers[i].volume)) workspace.report({*warning, false});
  }
  return {layers.begin() + std::ptrdiff_t(first), layers.end()};
}

}  // namespace

void Controller::open(OpenRequest request) {
  if (for_window() && are_slices(request.files)) {
    request.files = {{io::folder_of(request.files.front().path), request.files.front().options}};
  }
  if (!request.as_overlays) tasks_.cancel({TaskList::Kind::Open});
  const auto work = [this, request, purpose = options_.purpose, engine = engine_](const Progress& progress) {
    return [this, request, result = load_files(request, purpose, *engine, progress)] {
      workspace_.messages = result.messages;
      questions_.insert(questions_.end(), result.questions.begin(), result.questions.end());
      if (result.saved || !result.layers.empty()) show(request, result);
      if (result.opened.empty() || !for_window()) return;
      const std::filesystem::path& first = result.opened.front().path;
      if (first.is_absolute()) workspace_.last_folder = first.parent_path();
      remember([&](Settings& settings) {
        for (const FileRequest& file : result.opened) settings.add_recent(file);
      });
    };
  };
  tasks_.start(TaskList::Kind::Open, opening_title(request), work);
}

void Controller::reopen(LayerId id, LoadOptions options) {
  const DataSet& data = *layer(id).data;
  const OpenRequest request{.files = {{data.file.path, std::move(options)}}, .as_overlays = data.overlay};
  const auto work = [this, request, old = data.id, purpose = options_.purpose,
                     engine = engine_](const Progress& progress) {
    return [this, old, result = load_files(request, purpose, *engine, progress)] {
      workspace_.messages = result.messages;
      View& view = workspace_.view;
      if (result.layers.empty() || !shows_data(view, old)) return;
      if (replace_layers(view, old, result.layers) > 0) return;
      reset_plane(view);
      reset_camera(view);
    };
  };
  tasks_.start(TaskList::Kind::Open, opening_title(request), work);
}

void Controller::open_sky(const std::filesystem::path& path) {
  tasks_.start(TaskList::Kind::Open, "Opening " + path.filename().string(), [this, path](const Progress&) {
    return [this, image = load_sky(path)] { workspace_.view.style.path.sky = {.image = image, .radiance = 1}; };
  });
}

void Controller::open_color_table(LayerId id, const std::filesystem::path& path) {
  tasks_.start(TaskList::Kind::Open, "Opening " + path.filename().string(), [this, id, path](const Progress&) {
    return [this, id, table = load_color_table(path)] {
      if (const auto index = view().index_of(id)) add_label_looks(workspace_.view.scene.layers[*index], table);
    };
  });
}

std::vector<FileRequest> Controller::recent_files() { return remembered().recent; }

std::optional<OpenQuestion> Controller::take_question() {
  if (questions_.empty()) return std::nullopt;
  OpenQuestion first = std::move(questions_.front());
  questions_.pop_front();
  return first;
}

void Controller::show(const OpenRequest& request, const LoadResult& result) {
  const bool adds = request.as_overlays && !view().empty();
  const std::vector<Layer> added = placed_overlays(adds           ? view()
                                                   : result.saved ? result.saved->view
                                                                  : View{},
                                                   result.layers, request.takes_geometry, workspace_);
  if (adds) {
    workspace_.selected = view().scene.layers.size();
    add_layers(workspace_.view, added);
    if (let_overlays_show(workspace_.view.scene.layers)) workspace_.view.style.show_plane = false;
    return;
  }
  if (!result.saved) {
    replace_view((for_window() ? first_view : plain_view)(added, view(), request.automatic), request.adjust);
    if (added.back().threshold > 0) workspace_.selected = added.size() - 1;  // so that its slider is at hand
    return;
  }

  View opened = result.saved->view;
  if (for_window()) {
    add_layers(opened, added);
  } else {
    // A command would rather fail than hide a layer.
    opened.scene.layers.insert(opened.scene.layers.end(), added.begin(), added.end());
  }
  replace_view(std::move(opened), request.adjust);
  restore_window(workspace_, *result.saved);
  is_recovered_ = request.recovered;
  if (request.recovered) return;
  saved_.add_view(view());
  if (!is_inline_view(request.files.front().path)) workspace_.view_path = result.opened.front().path;
}

void Controller::replace_view(View view, const std::function<void(View&)>& adjust) {
  tasks_.cancel({TaskList::Kind::Edit});
  ++views_opened_;
  is_recovered_ = false;
  saved_ = {};
  written_ = {};
  // So one figure can be made of one file after another.
  if (!view.export_choice) view.export_choice = workspace_.view.export_choice;
  workspace_.view = view;
  workspace_.selected = 0;
  workspace_.playback.playing = false;
  workspace_.view_path.clear();
  try {
    if (adjust) adjust(view);
    workspace_.view = std::move(view);
  } catch (const Error& error) {
    report_failure(TaskList::Kind::Open, "", error);
  }
  history_ = History(workspace_.view);
}

}  // namespace voxloupe
