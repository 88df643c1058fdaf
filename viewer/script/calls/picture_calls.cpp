#include "core/engine/render.hpp"
#include "core/engine/slice.hpp"
#include "viewer/files/view_members.hpp"
#include "viewer/pictures/exporting.hpp"
#include "viewer/script/calls/calls.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/folder.hpp"
#include "viewer/state/keyframe_edits.hpp"
#include "viewer/state/mosaic.hpp"
#include "viewer/state/motion.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe::script {
namespace {

glm::ivec2 wanted_size(const Call& call, glm::ivec2 size) {
  call.read([&](Record& record) { record.vector("size", size, {1, kLargestPictureSide}); });
  return size;
}

void require_plane(const View& view) {
  if (!has_plane(view)) refuse("the plane's x_delta and y_delta must not be zero or parallel");
}

/// Tells the script where a lack of memory has made a picture coarser.
Call::Step warning_of(const Detail& detail) {
  if (!detail.short_of_memory) return {};
  return [text = detail.levels_text()](Call& done) { done.warn(text); };
}

/// With no window there are no panes, and the view keeps the size of its latest picture. So a view that is saved draws
/// that picture again.
void keep_framing(Session& session, const View& view) {
  if (session.has_window) return;
  session.view() = view;
  session.controller.commit_framing();
}

/// What the script has set stays, as a flag would; what was fitted to a picture is fitted again; and the rest takes the
/// same share of the picture, as in a saved view.
RenderRequest framed_render(Call& call) {
  View view = call.view();
  const glm::ivec2 size = wanted_size(call, view.volume_size);
  const Camera suited = suited_camera(view.base());
  if (view.camera.distance == call.session.given_distance) {
    view.volume_size = size;
  } else if (view.camera.distance == fitted_distance(suited, view.base(), view.volume_size)) {
    view.camera.distance = fitted_distance(suited, view.base(), size);
    view.volume_size = size;
  }
  resize_volume(view, size);
  keep_framing(call.session, view);
  RenderRequest request = render_request(view, size);
  request.scene.background = view.scene.background;
  return request;
}

void refit_plane(View& view, glm::ivec2 size) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto fitted = [&](glm::ivec2 picture) {
      return fitted_plane(view.base(), view.scene.sampler.space, axis, picture, view.neurological);
    };
    const SlicePlane before = fitted(view.slice_size);
    if (view.plane != SlicePlane{view.plane.center, before.x_delta, before.y_delta}) continue;
    view.plane = {view.plane.center, fitted(size).x_delta, fitted(size).y_delta};
    view.slice_size = size;
  }
}

/// By the same rules.
SliceRequest framed_slice(Call& call) {
  Session& session = call.session;
  View view = call.view();
  const glm::ivec2 size = wanted_size(call, view.slice_size);
  // A picture of one row or column needs only one direction.
  if ((size.x > 1 && size.y > 1) || view.slab.thickness > 0) require_plane(view);
  double line_width = session.workspace().line_width;
  if (session.scales_lines) line_width = scale_for_size(line_width, view.slice_size, size);
  if (!session.has_window) session.workspace().line_width = line_width;
  if (session.given_deltas == std::vector{view.plane.x_delta, view.plane.y_delta}) view.slice_size = size;
  refit_plane(view, size);
  resize_slice(view, size);
  keep_framing(session, view);
  return {view.scene, view.plane, view.slab, size, float(line_width)};
}

void read_transparency(const Call& call, Scene& scene) {
  bool transparent = false;
  call.read([&](Record& record) { record.flag("transparent", transparent); });
  if (transparent) scene.background = glm::vec4(0);
}

ExportChoice wanted_export(const Call& call) {
  ExportChoice choice;
  call.read([&](Record& record) { export_members(record, choice); });
  if (call.argument("annotations").is_null()) choice.annotations = usual_annotations(call.view().scene);
  for (const Json& name : call.argument("annotations")) {
    Annotation annotation{};
    read_members({{"annotations", name}}, [&](Record& record) { record.choice("annotations", annotation); });
    choice.annotations.insert(annotation);
  }
  if (const std::string obstacle = motion_obstacle(call.view(), choice); !obstacle.empty()) refuse("{}", obstacle);
  return choice;
}

/// The workspace for an export, whose size this chooses. One pane is framed as `render` and `slice` frame it.
Workspace framed_workspace(Call& call, ExportChoice& choice) {
  Workspace workspace = call.session.workspace();
  View& view = workspace.view;
  if (choice.subject == Subject::Layout) {
    choice.size = wanted_size(call, {1600, workspace.arrangement.layout == Layout::FourUp ? 1600 : 800});
  } else if (choice.subject == Subject::Mosaic) {
    require_plane(view);
    choice.size = wanted_size(call, 2 * mosaic_shape(view, choice));
  } else if (shows_volume(choice.pane)) {
    const RenderRequest request = framed_render(call);
    view.camera = request.camera;
    choice.size = view.volume_size = request.size;
  } else {
    const SliceRequest request = framed_slice(call);
    view.plane = request.plane;
    workspace.line_width = request.line_width;
    choice.size = view.slice_size = request.size;
  }
  if (choice.subject != Subject::Layout) workspace.arrangement.choose(Layout::Single);
  return workspace;
}

std::filesystem::path export_path(const Call& call) {
  std::filesystem::path path = call.path();
  if (!is_movie(path) && !name_ends_with(path.string(), ".png")) refuse("path must end in .png or .mp4");
  if (const std::string obstacle = is_movie(path) ? Controller::movie_obstacle() : ""; !obstacle.empty())
    fail("{}", obstacle);
  return path;
}

void start_export(Call& call, const Workspace& workspace, const ExportChoice& choice,
                  const std::filesystem::path& path) {
  Export what;
  try {
    what = call.session.compose_export(workspace, choice, export_files(workspace.view, choice, path));
  } catch (const Error& error) {
    refuse("{}", error.what());
  }
  const Pacing pacing = call.session.has_window ? Pacing::ShortSteps : Pacing::AtOnce;
  call.later(
      Priority::Compute,
      [what, pacing, inputs = input_files(workspace.view.scene.layers)](const Call::Context& work) -> Call::Step {
        check_outputs(what.files, inputs);
        return warning_of(write_export(work.engine, what, pacing, work.progress));
      });
}

}  // namespace

void render_picture(Call& call) {
  RenderRequest request = framed_render(call);
  read_transparency(call, request.scene);
  call.later(Priority::Compute, [request](const Call::Context& work) -> Call::Step {
    const Target target{work.array.allocate_picture(request.size).data()};
    return warning_of(render(work.engine, request, target, work.progress));
  });
}

void slice_picture(Call& call) {
  SliceRequest request = framed_slice(call);
  read_transparency(call, request.scene);
  call.later(Priority::Compute, [request](const Call::Context& work) -> Call::Step {
    draw_slice(work.engine, request, {work.array.allocate_picture(request.size).data()}, work.progress.stop);
    return {};
  });
}

/// A layer's own values on the view's plane: all channels, and filtered even where they look like labels.
void values_in_slice(Call& call) {
  const Layer layer{call.layer().volume, call.layer().frame};
  SliceRequest request = framed_slice(call);
  if (const Space space = request.scene.sampler.space; call.layer_index() != 0) {
    const glm::dmat4 from_base =
        glm::inverse(world_from_space(layer.volume, space)) * world_from_space(call.view().base(), space);
    request.plane = transform_plane(from_base, request.plane);
  }
  request.scene.layers = {layer};
  call.later(Priority::Compute, [request](const Call::Context& work) -> Call::Step {
    std::vector<std::size_t> shape{std::size_t(request.size.y), std::size_t(request.size.x)};
    if (const int count = value_count(request.scene.layers.front()); count > 1) shape.push_back(count);
    work.array.set(shape, slice_values(work.engine, request));
    return {};
  });
}

void export_figure(Call& call) {
  const std::filesystem::path path = export_path(call);
  ExportChoice choice = wanted_export(call);
  const Workspace workspace = framed_workspace(call, choice);
  start_export(call, workspace, choice, path);
  // A view that is saved can then draw this again. As with a picture's size, that is no step of undo.
  call.view().export_choice = choice;
  call.session.controller.commit_framing();
}

void export_as_saved(Call& call) {
  const std::filesystem::path path = export_path(call);
  const std::optional<ExportChoice> choice = call.view().export_choice;
  if (!choice) refuse("no figure or movie has been exported from this view");
  if (const std::string obstacle = motion_obstacle(call.view(), *choice); !obstacle.empty()) refuse("{}", obstacle);
  start_export(call, call.session.workspace(), *choice, path);
}

/// Unlike the window's, it keeps the azimuth as it is, so that a script can ask for whole turns.
void add_keyframe(Call& call) { call.view().keyframes.edit().push_back(keyframe_of(call.view())); }

}  // namespace voxloupe::script
