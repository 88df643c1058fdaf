#include "viewer/state/box_handles.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/light_edits.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/pointer_speeds.hpp"
#include "viewer/ui/panes/compare_picture.hpp"
#include "viewer/ui/panes/overlays.hpp"
#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {
namespace {

constexpr double kPushRadius = 10;
constexpr double kTiltRadius = 4.5;
constexpr double kHandleRim = 1.5;
constexpr ImU32 kHandleRimColor = faded(color::kCanvas, 0.8);

void take_input(const Pane& pane, const std::optional<PlaneHandle>& handle) {
  if (pane.wheel() != 0) zoom_camera(pane.ui.view(), std::pow(kDollyPerNotch, pane.wheel()));
  if (pane.pressed(ImGuiMouseButton_Left) && ImGui::GetIO().KeyCtrl) {
    pane.ui.controller.go_to_seen(render_request(pane.ui.view(), pane.size()), pane.pointer());
  } else if (const auto button = pane.pan_button()) {
    const auto pan = [](View& view, glm::dvec2 from, glm::dvec2 to) { pan_camera(view, to - from); };
    pane.begin_drag(*button, pan, ImGuiMouseCursor_ResizeAll);
  } else if (pane.pressed(ImGuiMouseButton_Left) && handle) {
    const auto move = [held = *handle](View& view, glm::dvec2 from, glm::dvec2 to) {
      drag_handle(view, held, to - from);
    };
    pane.begin_drag(ImGuiMouseButton_Left, move, ImGuiMouseCursor_Hand);
  } else if (pane.pressed(ImGuiMouseButton_Left)) {
    pane.begin_drag(ImGuiMouseButton_Left,
                    [speed = kDegreesPerPixel / ui_scale()](View& view, glm::dvec2 from, glm::dvec2 to) {
                      orbit_camera(view, (to - from) * speed);
                    });
  } else if (pane.pressed(ImGuiMouseButton_Right)) {
    pane.begin_drag(ImGuiMouseButton_Right,
                    [speed = kDegreesPerPixel / ui_scale()](View& view, glm::dvec2 from, glm::dvec2 to) {
                      turn_light(view, (to - from) * speed);
                    });
  }
}

/// Shows the plane where the slice is empty.
void tint_plane(const Canvas& canvas, const std::vector<Edge>& outline) {
  std::vector<glm::dvec2> corners;
  for (const Edge& edge : outline) corners.insert(corners.end(), {glm::dvec2(edge.from), glm::dvec2(edge.to)});
  canvas.polygon(corners, faded(color::kAccent, 0.07));
}

/// A dot to tilt by, or a disc with a double arrow to push by.
void draw_handle(const Canvas& canvas, const PlaneHandle& handle, bool lit) {
  const bool push = handle.kind == PlaneHandle::Kind::Push;
  const double radius = (push ? kPushRadius : kTiltRadius) + (lit ? 1.5 : 0);
  canvas.disc(handle.position, radius + kHandleRim, kHandleRimColor);
  canvas.disc(handle.position, radius, lit ? color::kText : color::kAccent);
  if (!push) return;
  for (const double way : {-canvas.scale, canvas.scale}) {
    const glm::dvec2 along = glm::normalize(handle.motion) * way;
    const glm::dvec2 across(-along.y, along.x);
    const glm::dvec2 foot = handle.position + along * 1.5;
    canvas.polygon({foot + along * 5.0, foot + across * 4.0, foot - across * 4.0}, color::kCanvas);
  }
}

/// The dots pass behind what is solid, like the outline that they lie on.
void add_tilt_handles(Strokes& strokes, const Canvas& canvas, const std::vector<PlaneHandle>& handles) {
  for (const PlaneHandle& handle : handles) {
    if (handle.kind != PlaneHandle::Kind::Tilt) continue;
    const glm::dvec3 at(handle.position, handle.depth);
    strokes.add(at, at, 2 * (kTiltRadius + kHandleRim) * canvas.scale, kHandleRimColor);
    strokes.add(at, at, 2 * kTiltRadius * canvas.scale, color::kAccent);
  }
}

/// A square in the colour of its axis.
void draw_crop_handles(const Pane& pane, const std::optional<PlaneHandle>& pointed) {
  for (const PlaneHandle& handle : crop_handles(pane.ui.view(), pane.size())) {
    const int axis = dominant_axis(handle.axis);
    pane.name_handle(fmt::format("crop.{}.{}", handle.axis[axis] < 0 ? "low" : "high", "xyz"[axis]), handle.position);
    const bool lit = pointed && pointed->position == handle.position;
    const double half = px(lit ? 6.5 : 5);
    pane.canvas.box(handle.position - half - double(px(kHandleRim)), handle.position + half + double(px(kHandleRim)),
                    kHandleRimColor);
    pane.canvas.box(handle.position - half, handle.position + half, lit ? color::kText : color::kAxes[axis]);
  }
}

Tip handle_tip(PlaneHandle::Kind kind) {
  if (kind == PlaneHandle::Kind::Push) return {"Drag to push the plane", "Up, Down"};
  return {kind == PlaneHandle::Kind::Tilt ? "Drag to tilt the plane about the crosshair"
                                          : "Drag to crop from this side"};
}

/// Nothing hides the handle to push by, or one that is pointed at.
void draw_handles(const Pane& pane, const std::vector<PlaneHandle>& handles,
                  const std::optional<PlaneHandle>& pointed) {
  int tilts = 0;
  for (const PlaneHandle& handle : handles) {
    const bool push = handle.kind == PlaneHandle::Kind::Push;
    pane.name_handle(push ? "push" : fmt::format("tilt.{}", tilts++), handle.position);
    const bool lit = pointed && pointed->position == handle.position;
    if (push || lit) draw_handle(pane.canvas, handle, lit);
  }
  if (!pointed) return;
  pane.hint_drag(handle_tip(pointed->kind));
}

}  // namespace

void draw_volume_pane(const Pane& pane) {
  const View& view = pane.ui.view();
  const Canvas& canvas = pane.canvas;
  const bool annotated = pane.ui.workspace.arrangement.show_annotations;
  // Without the annotations the picture is clean until the pointer comes to work on it.
  const bool shows_plane = annotated || pane.hovered || pane.dragged();
  const bool shows_crop = pane.ui.cropping || (view.style.cropped() && (pane.hovered || pane.dragged()));
  const auto handle =
      pane.hovered ? handle_at(view, pane.size(), pane.pointer(), px(kPlaneHandleReach), shows_crop) : std::nullopt;
  take_input(pane, handle);

  const std::vector<PlaneHandle> handles = shows_plane ? plane_handles(view, pane.size()) : std::vector<PlaneHandle>();
  Strokes strokes(view, pane.size());
  if (annotated) add_box(strokes, canvas, view);
  if (shows_plane) {
    tint_plane(canvas, plane_outline(view, pane.size()));
    add_plane_outline(strokes, canvas, view, handle && handle->kind == PlaneHandle::Kind::Push);
    add_tilt_handles(strokes, canvas, handles);
  }
  if (annotated) add_measurements(strokes, canvas, view);
  pane.draw_picture(render_request(view, pane.size()), strokes);
  draw_handles(pane, handles, handle);
  if (shows_crop) draw_crop_handles(pane, handle);
  if (!annotated) return;
  label_measurements_in_3d(canvas, view);
  draw_axes(canvas, view);
  draw_caption(canvas, comparing(pane.ui) ? compare_title(pane) : "3D",
               pane.ui.texts["3d.detail"] = modes_caption(view));
}

}  // namespace voxloupe
