#include "viewer/state/camera_edits.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/ui/panes/compare_picture.hpp"
#include "viewer/ui/panes/overlays.hpp"
#include "viewer/ui/panes/pane.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

constexpr double kDollyPerNotch = 1.15;
constexpr double kDegreesPerPixel = 0.4;
constexpr double kPlaneHandleReach = 15;

void take_input(const Pane& pane, const std::optional<PlaneHandle>& handle) {
  if (pane.wheel() != 0) zoom_camera(pane.ui.view(), std::pow(kDollyPerNotch, pane.wheel()));
  if (const auto button = pane.pan_button()) {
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
  }
}

/// Shows the plane where the slice is empty.
void tint_plane(const Canvas& canvas, const std::vector<Edge>& outline) {
  std::vector<glm::dvec2> corners;
  for (const Edge& edge : outline) corners.insert(corners.end(), {edge.from, edge.to});
  canvas.polygon(corners, faded(color::kAccent, 0.07));
}

/// A dot to tilt by, or a disc with a double arrow to push by.
void draw_handle(const Canvas& canvas, const PlaneHandle& handle, bool lit) {
  const bool push = handle.kind == PlaneHandle::Kind::Push;
  const double radius = (push ? 10 : 4.5) + (lit ? 1.5 : 0);
  canvas.disc(handle.position, radius + 1.5, faded(color::kCanvas, 0.8));
  canvas.disc(handle.position, radius, lit ? color::kText : color::kAccent);
  if (!push) return;
  for (const double way : {-canvas.scale, canvas.scale}) {
    const glm::dvec2 along = glm::normalize(handle.motion) * way;
    const glm::dvec2 across(-along.y, along.x);
    const glm::dvec2 foot = handle.position + along * 1.5;
    canvas.polygon({foot + along * 5.0, foot + across * 4.0, foot - across * 4.0}, color::kCanvas);
  }
}

/// A handle behind the volume comes to the front when it is pointed at.
void draw_handles(const Pane& pane, const std::optional<PlaneHandle>& pointed, bool in_front) {
  int tilts = 0;
  for (const PlaneHandle& handle : plane_handles(pane.ui.view(), pane.size())) {
    const bool push = handle.kind == PlaneHandle::Kind::Push;
    pane.name_handle(push ? "push" : fmt::format("tilt.{}", tilts++), handle.position);
    const bool lit = pointed && pointed->position == handle.position;
    if ((handle.in_front || lit) == in_front) draw_handle(pane.canvas, handle, lit);
  }
  if (!pointed || !in_front) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  const bool push = pointed->kind == PlaneHandle::Kind::Push;
  tooltip(pane.ui,
          push ? Tip{"Drag to push the plane", "Up, Down"} : Tip{"Drag to tilt the plane about the crosshair"});
}

}  // namespace

void draw_volume_pane(const Pane& pane) {
  const View& view = pane.ui.view();
  const Canvas& canvas = pane.canvas;
  const bool annotated = pane.ui.workspace.arrangement.show_annotations;
  // Without the annotations the picture is clean until the pointer comes to work on it.
  const bool with_plane = annotated || pane.hovered || pane.dragged();
  const auto handle = pane.hovered ? handle_at(view, pane.size(), pane.pointer(), px(kPlaneHandleReach)) : std::nullopt;
  take_input(pane, handle);

  const std::vector<Edge> box = annotated ? box_edges(view, pane.size()) : std::vector<Edge>();
  const std::vector<Edge> crop = annotated ? crop_edges(view, pane.size()) : std::vector<Edge>();
  const std::vector<Edge> outline = with_plane ? plane_outline(view, pane.size()) : std::vector<Edge>();
  const bool pushing = handle && handle->kind == PlaneHandle::Kind::Push;
  const auto draw_lines = [&](bool in_front) {
    draw_edges(canvas, box, in_front, faded(color::kDim, in_front ? 0.3 : 0.2), 1);
    draw_edges(canvas, crop, in_front, faded(color::kText, in_front ? 0.7 : 0.35), 1);
    draw_edges(canvas, outline, in_front, faded(color::kAccent, in_front ? 0.9 : 0.6), pushing ? 2.5 : 1.4);
    if (with_plane) draw_handles(pane, handle, in_front);
  };
  tint_plane(canvas, outline);
  draw_lines(false);
  pane.draw_picture(render_request(view, pane.size()));
  draw_lines(true);
  // Unlike the annotations, this cannot be turned off: the picture is not what it seems.
  const std::string& level = pane.ui.texts["3d.level"] = pane.ui.services.render_status().level;
  canvas.text(glm::dvec2(12, annotated ? 50 : 12) * canvas.scale, {0, 0}, elided(level, float(pane.size().x) - px(24)),
              color::kAccent);
  if (annotated && pane.ui.services.render_status().reduced) {
    canvas.text(glm::dvec2(12, 69) * canvas.scale, {0, 0}, "Zoom the slice in, and press Shift+C", color::kDim);
  }
  if (!annotated) return;
  draw_measurements_in_3d(canvas, view);
  draw_axes(canvas, view);
  draw_caption(canvas, comparing(pane.ui) ? compare_title(pane) : "3D",
               pane.ui.texts["3d.detail"] = modes_caption(view));
}

}  // namespace voxloupe
