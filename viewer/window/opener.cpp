#include "viewer/window/opener.hpp"

#include <malloc.h>

#include "core/io/paths.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/settings.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {

namespace {

/// More images of one folder than there can be layers are the slices of one volume.
bool are_slices(const std::vector<FileRequest>& files) {
  return files.size() > kMaxLayers && std::ranges::all_of(files, [&](const FileRequest& file) {
           std::error_code no;
           const bool image =
               io::has_ending(file.path, ".dcm .dicom .ima .png .tif .tiff") || !has_volume_ending(file.path);
           return image && file.path.parent_path() == files.front().path.parent_path() &&
                  is_regular_file(file.path, no);
         });
}

}  // namespace

void Opener::open(LoadRequest request) {
  if (are_slices(request.files))
    request.files = {{io::folder_of(request.files.front().path), request.files.front().options}};
  const auto work = [this, request, engine = renderer_.engine()](const Progress& progress) -> Jobs::Outcome {
    return [this, request, result = load_files(request, engine, progress)](Workspace&) { finish(request, result); };
  };
  const Jobs::Id id = ui_.jobs.start(load_title(request), work);
  if (!request.as_overlays) ui_.jobs.cancel(std::exchange(replacing_job_, id));
}

void Opener::finish(const LoadRequest& request, const LoadResult& result) {
  ui_.workspace.messages = result.messages;
  questions_.insert(questions_.end(), result.questions.begin(), result.questions.end());
  if (!result.opened.empty()) {
    ui_.last_folder = result.opened.front().path.parent_path();
    remember([&](Settings& settings) {
      for (const FileRequest& file : result.opened) settings.add_recent(file);
    });
  }
  if (result.saved || !result.layers.empty()) show(request, result);
  for (const OpenedLayer& opened : result.layers) {
    if (const auto warning = misplacement(ui_.view().base(), opened.layer.volume))
      ui_.workspace.report({*warning, false});
  }
}

void Opener::show(const LoadRequest& request, const LoadResult& result) {
  Workspace& workspace = ui_.workspace;
  if (request.as_overlays && !workspace.view.empty()) {
    workspace.selected = workspace.view.scene.layers.size();
    add_layers(workspace.view, result.layers);
    return;
  }
  workspace.selected = 0;
  workspace.playback.playing = false;
  ui_.view_path.clear();
  if (result.saved) {
    workspace.view = result.saved->view;
    workspace.arrangement = result.saved->arrangement.value_or(workspace.arrangement);
    workspace.selected = result.saved->selected;
    add_layers(workspace.view, result.layers);
    if (!is_inline_view(request.files.front().path)) ui_.view_path = result.opened.front().path;
  } else {
    workspace.view = first_view(result.layers, workspace.view);
  }
  ui_.attempt([&] {
    View adjusted = workspace.view;
    if (request.adjust) request.adjust(adjusted);
    workspace.view = adjusted;
  });
  ui_.history = History(workspace.view);
  malloc_trim(0);  // what was open before leaves holes in the heap
}

void Opener::ask() {
  if (ui_.dialog || questions_.empty()) return;
  LoadRequest request = questions_.front().request;
  const FileRequest file = request.files.front();
  if (const auto read = request.first_read) {
    ui_.dialog = make_series_dialog(lasting_path(file.path), read->series, read->series_index,
                                    [this, request](int index) mutable {
                                      request.files.front().options.series = index;
                                      if (index != request.first_read->series_index) request.first_read.reset();
                                      open(request);
                                    });
  } else {
    ui_.dialog = make_raw_dialog(file.path, questions_.front().raw_bytes, file.options,
                                 [this, request](const LoadOptions& options) mutable {
                                   request.files.front().options = options;
                                   open(request);
                                 });
  }
  questions_.pop_front();
}

}  // namespace voxloupe
