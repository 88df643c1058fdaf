#include "viewer/ui/panes/measure_tool.hpp"

#include "viewer/state/linked_planes.hpp"
#include "viewer/state/measuring.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {
namespace {

constexpr double kPointReach = 7;

struct MeasuredPoint {
  std::size_t measurement, point;
  glm::dvec2 position;
};

std::vector<MeasuredPoint> points_on_slice(const Pane& pane) {
  const View& view = pane.ui.view();
  const SlicePlane plane = pane_plane(view, pane.id);
  std::vector<MeasuredPoint> found;
  const SliceReach reach = slice_reach(view, plane);
  for (const std::size_t i : drawn_measurements(pane.canvas, view, plane)) {
    const std::vector<glm::dvec3>& points = view.measurements[i].points;
    for (std::size_t j = 0; j < points.size(); ++j) {
      if (reach.holds(points[j])) found.push_back({i, j, position_in_picture(plane, points[j], pane.size())});
    }
  }
  return found;
}

std::optional<MeasuredPoint> point_under_pointer(const Pane& pane) {
  if (!pane.hovered || pane.ui.workspace.tool != Tool::Crosshair) return std::nullopt;
  std::optional<MeasuredPoint> latest;
  for (const MeasuredPoint& point : points_on_slice(pane)) {
    if (glm::distance(point.position, pane.pointer()) <= px(kPointReach)) latest = point;
  }
  return latest;
}

}  // namespace

bool take_measuring_input(const Pane& pane) {
  Workspace& workspace = pane.ui.workspace;
  if (workspace.tool != Tool::Crosshair) {
    // A point goes where the button is pressed, and another where a drag ends, so both clicks and drags will do.
    const bool dropped = pane.hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                         !workspace.placed_points.empty() &&
                         pane.canvas.area.contains(from_imgui(ImGui::GetIO().MouseClickedPos[0])) &&
                         glm::distance(from_imgui(ImGui::GetIO().MouseClickedPos[0]), pane.ui.pointer()) > px(4);
    if (pane.pressed(ImGuiMouseButton_Left) || dropped) {
      place_point(workspace, pane_plane(workspace.view, pane.id).at(pane.pointer(), pane.size()));
    }
    return true;
  }
  const std::optional<MeasuredPoint> held = point_under_pointer(pane);
  if (!held) return false;
  if (pane.pressed(ImGuiMouseButton_Left)) {
    const auto move = [at = *held, id = pane.id](View& view, glm::dvec2 from, glm::dvec2 to) {
      // A script may have removed it.
      if (at.measurement >= view.measurements.size() || at.point >= view.measurements[at.measurement].points.size())
        return;
      const SlicePlane plane = pane_plane(view, id);
      view.measurements.edit()[at.measurement].points[at.point] +=
          (to.x - from.x) * plane.x_delta + (to.y - from.y) * plane.y_delta;
    };
    pane.begin_drag(ImGuiMouseButton_Left, move, ImGuiMouseCursor_Hand);
  }
  return true;
}

void draw_measuring(const Pane& pane) {
  const Workspace& workspace = pane.ui.workspace;
  const Canvas& canvas = pane.canvas;
  for (const MeasuredPoint& point : points_on_slice(pane)) {
    pane.name_handle(fmt::format("measurement.{}.{}", point.measurement, point.point), point.position);
  }
  if (const auto point = point_under_pointer(pane)) {
    canvas.disc(point->position, 5.5, color::kText);
    pane.hint_drag({"Drag to move this point"});
  }
  if (workspace.tool == Tool::Crosshair || !pane.hovered) return;

  const SlicePlane plane = pane_plane(workspace.view, pane.id);
  Measurement unfinished{workspace.placed_points};
  unfinished.points.push_back(plane.at(pane.pointer(), pane.size()));
  draw_measurement(canvas, workspace.view, plane, unfinished);
  const std::size_t placed = std::min<std::size_t>(workspace.placed_points.size(), 2);
  const char* next = workspace.tool == Tool::Angle
                         ? std::array{"Click an arm's end", "Click the vertex", "Click the other end"}[placed]
                     : placed == 0 ? "Drag, or click one end"
                                   : "Now the other end";
  canvas.plate({canvas.size().x / 2, px(52)}, {0.5, 0}, fmt::format("{}. Esc cancels.", next), color::kAccent);
}

}  // namespace voxloupe
