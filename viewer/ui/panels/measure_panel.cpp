#include "viewer/state/measuring.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {

void draw_measure_panel(Ui& ui) {
  Workspace& workspace = ui.workspace;
  View& view = ui.view();
  const Choice tools[] = {{"Crosshair", {"A left drag moves the crosshair", "Esc"}},
                          {"Ruler", {"Drag in a slice, or click both ends", "D"}},
                          {"Angle", {"Click an end, the vertex and the other end", "Shift+D"}}};
  row("Tool");
  if (const auto picked = segmented(ui, "tool", tools, int(workspace.tool))) choose_tool(workspace, Tool(*picked));

  std::optional<std::size_t> removed;
  for (std::size_t i = 0; i < view.measurements.size(); ++i) {
    const Measurement& measurement = view.measurements[i];
    const std::string id = fmt::format("measurement.{}", i);
    row(measurement.is_ruler() ? "Ruler" : "Angle");
    const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
    const std::string& words = ui.texts[id] = measurement_text(view.base().geometry, measurement);
    if (button(ui, id, words.c_str(), {"Go to this measurement"}, width) && has_plane(view)) {
      const SlicePlane plane = world_plane(view);
      view.crosshair = measurement.points[1];
      push_plane(view, glm::dot(plane_normal(plane), view.crosshair - plane.center));
    }
    ImGui::SameLine();
    if (icon_button(ui, id + ".remove", icon::kClose, {"Remove this measurement"})) removed = i;
  }
  if (removed) view.measurements.erase(view.measurements.begin() + std::ptrdiff_t(*removed));

  if (latest_ruler(view) == nullptr) return;
  row("Profile");
  checkbox(ui, "profile.show", "Along the last ruler", workspace.arrangement.show_profile,
           {"Plot the selected layer's values along the last ruler", "Shift+P"});
}

}  // namespace voxloupe
