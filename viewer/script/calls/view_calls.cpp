#include "viewer/script/calls/calls.hpp"
#include "viewer/script/settings.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/time_edits.hpp"

namespace voxloupe::script {

void greet(Call& call) {
  call.later(Priority::Answer, [](const Call::Context& work) {
    const Backend& backend = work.engine.backend();
    return Call::giving({{"protocol", kProtocol},
                         {"version", VOXLOUPE_VERSION},
                         {"backend", name_of(backend.kind())},
                         {"device", backend.device()}});
  });
}

void quit(Call& call) {
  // What the user is saving in the window is finished first.
  if (call.session.controller.tasks().has({TaskList::Kind::Save, TaskList::Kind::Export})) return call.again(quit);
  call.session.quits = true;
}

void get_settings(Call& call) { call.result = settings_of(call.session.workspace()); }

void set_settings(Call& call) {
  Workspace& workspace = call.session.workspace();
  const Workspace before = workspace;
  const Json& looks = call.argument("looks");
  if (!looks.is_null() && looks.size() != before.view.scene.layers.size())
    refuse("layers must have one entry for each of the viewer's {}", before.view.scene.layers.size());
  try {
    change_settings(call.session, call.argument("changes"));
    for (std::size_t i = 0; i < looks.size(); ++i) {
      Layer& layer = workspace.view.scene.layers[i];
      layer = with_stated_look(layer, looks[i]);
    }
    if (visible_layer_count(workspace.view) > kMaxLayers) refuse("at most {} layers can be visible", kMaxLayers);
  } catch (const Error&) {
    workspace = before;
    throw;
  }
  const Sampler& sampler = workspace.view.scene.sampler;
  if (sampler.address != before.view.scene.sampler.address && effective_address(sampler) != sampler.address)
    call.warn("wrap and mirror act as clamp in texel space, as in CUDA; they work in normalized or world space");
}

void undo(Call& call) {
  call.result = call.session.controller.history().can_undo();
  call.session.controller.undo();
}

void redo(Call& call) {
  call.result = call.session.controller.history().can_redo();
  call.session.controller.redo();
}

void go_to_frame(Call& call) {
  View& view = call.view();
  int frame = current_frame(view);
  call.read([&](Record& record) { record.number("frame", frame, {0, frame_count(view) - 1.0}); });
  if (!call.argument("frame").is_null()) set_frame(view, frame);
  call.result = frame;
}

/// The slice across one of the axes that fitted_plane counts, through the voxels of an index.
void go_to_slice(Call& call) {
  View& view = call.view();
  const Volume& base = view.base();
  int axis = 2;
  call.read([&](Record& record) { record.number("axis", axis, {0, 2}); });
  SlicePlane plane = fitted_plane(base, Space::Texel, axis, view.slice_size, view.neurological);
  const int across = dominant_axis(glm::cross(plane.x_delta, plane.y_delta));
  auto index = int(plane.center[across]);
  call.read([&](Record& record) { record.number("index", index, {0, base.layout.dims[across] - 1.0}); });
  plane.center[across] = index + 0.5;
  view.crosshair = transform_point(base.geometry.world_from_texel(), plane.center);
  view.plane = transform_plane(glm::inverse(texel_from_space(base, view.scene.sampler.space)), plane);
  // The window leaves room for its letters.
  if (call.session.has_window) align_plane(view, axis);
}

void fit_camera(Call& call) {
  View& view = call.view();
  view.camera.pan = {};
  view.camera.distance = fitted_distance(view.camera, view.base(), view.volume_size);
  if (call.session.has_window) frame_camera(view, view.camera);
}

void open_saved(Call& call) {
  const std::filesystem::path path = call.path();
  if (!is_view(path)) refuse("path must be a saved view, whose name ends in .json; add takes volumes");
  OpenRequest request{.files = {{path}}};
  call.read([&](Record& record) { record.flag("allow_remote", request.allows_remote); });
  call.later(Priority::File, [request](const Call::Context& work) {
    return [loaded = load_files(request, Purpose::Script, work.shared_engine, work.progress)](Call& done) {
      Workspace& workspace = done.session.workspace();
      const SavedView& saved = loaded.saved.value();
      const View before = std::exchange(workspace.view, saved.view);
      if (done.session.has_window) {
        resize_slice(workspace.view, before.slice_size);
        resize_volume(workspace.view, before.volume_size);
      } else {
        done.session.controller.forget_history();
      }
      restore_window(workspace, saved);
      workspace.view_path = loaded.opened.empty() ? "" : loaded.opened.front().path;
      done.session.scales_lines = true;
      done.session.early_settings = Json::object();
      done.session.given_distance.reset();
      done.session.given_deltas.clear();
      for (const Message& message : loaded.messages) done.warn(message.text);
    };
  });
}

void save(Call& call) {
  const std::filesystem::path path = call.path();
  if (!is_view(path)) refuse("path must end in .json, as in scan.view.json");
  call.view();
  call.later(Priority::File, [saving = call.session.controller.saving_view(path)](const Call::Context& work) {
    return [outcome = saving(work.progress)](Call&) { outcome(); };
  });
}

}  // namespace voxloupe::script
