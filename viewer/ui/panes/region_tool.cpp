#include "viewer/ui/panes/region_tool.hpp"

#include "viewer/state/linked_planes.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/region_geometry.hpp"

namespace voxloupe {
namespace {

constexpr double kRegionHandleReach = 7;

struct PlacedHandle {
  std::size_t region, number;
  RegionHandle handle;
  glm::dvec2 position;
};

std::vector<PlacedHandle> handles_on_slice(const Pane& pane) {
  if (pane.ui.workspace.tool != Tool::Crosshair) return {};
  const View& view = pane.ui.view();
  const SlicePlane plane = pane_plane(view, pane.id);
  std::vector<PlacedHandle> found;
  for (std::size_t region = 0; region < view.regions.size(); ++region) {
    std::size_t number = 0;
    for (const RegionHandle& handle : region_handles(view.regions[region], plane))
      found.push_back({region, number++, handle, position_in_picture(plane, handle.point, pane.size())});
  }
  return found;
}

/// The nearest; and of several in one place, that of the latest region.
std::optional<PlacedHandle> handle_under_pointer(const Pane& pane) {
  if (!pane.hovered) return std::nullopt;
  std::optional<PlacedHandle> nearest;
  double reach = px(kRegionHandleReach);
  for (const PlacedHandle& placed : handles_on_slice(pane)) {
    const double distance = glm::distance(placed.position, pane.pointer());
    if (distance > reach + 1e-6) continue;
    reach = distance;
    nearest = placed;
  }
  return nearest;
}

}  // namespace

bool take_region_input(const Pane& pane) {
  const std::optional<PlacedHandle> held = handle_under_pointer(pane);
  if (held && pane.pressed(ImGuiMouseButton_Left)) {
    const auto drag = [at = *held, id = pane.id, first = pane.ui.view().regions[held->region],
                       grabbed = pane.pointer()](View& view, glm::dvec2, glm::dvec2 to) {
      if (at.region >= view.regions.size()) return;  // a script has removed it
      const SlicePlane plane = pane_plane(view, id);
      const glm::dvec3 by = (to.x - grabbed.x) * plane.x_delta + (to.y - grabbed.y) * plane.y_delta;
      view.regions.edit()[at.region] = dragged_region(first, at.handle, by);
    };
    pane.begin_drag(ImGuiMouseButton_Left, drag, ImGuiMouseCursor_Hand);
  }
  return held.has_value();
}

void draw_region_handles(const Pane& pane) {
  for (const PlacedHandle& placed : handles_on_slice(pane)) {
    pane.name_handle(fmt::format("region.{}.{}", placed.region, placed.number), placed.position);
    if (!pane.hovered && !pane.dragged()) continue;
    pane.canvas.disc(placed.position, 4.5, faded(color::kCanvas, 0.7));
    pane.canvas.disc(placed.position, 3, color::kAccent);
  }
  if (const std::optional<PlacedHandle> pointed = handle_under_pointer(pane)) {
    pane.canvas.disc(pointed->position, 5.5, color::kText);
    pane.hint_drag({pointed->handle.resizes ? "Drag to resize this region" : "Drag to move this region"});
  }
}

}  // namespace voxloupe
