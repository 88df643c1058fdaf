#include "viewer/state/measuring.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/measure_actions.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kMostMeasurementRows = 8;  // a longer list scrolls

/// Returns whether the measurement is to be removed.
bool draw_measurement_row(Ui& ui, std::size_t index) {
  View& view = ui.view();
  const Measurement& measurement = view.measurements[index];
  const std::string id = fmt::format("measurement.{}", index);
  row(measurement.is_ruler() ? "Ruler" : "Angle");
  const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
  const std::string& words = ui.texts[id] = measurement_text(view.base().geometry, measurement);
  if (button(ui, id, words.c_str(), {"Go to this measurement"}, width) && has_plane(view)) {
    const SlicePlane plane = world_plane(view);
    view.crosshair = measurement.points[1];
    push_plane(view, glm::dot(plane_normal(plane), view.crosshair - plane.center));
  }
  ImGui::SameLine();
  return icon_button(ui, id + ".remove", icon::kClose, {"Remove this measurement"});
}

void draw_measurement_list(Ui& ui) {
  const std::size_t count = ui.view().measurements.size();
  std::optional<std::size_t> removed;
  const auto draw_rows = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (draw_measurement_row(ui, i)) removed = i;
    }
  };
  if (count <= kMostMeasurementRows) {
    draw_rows(0, count);
  } else {
    const float line = ImGui::GetFrameHeightWithSpacing();
    if (ImGui::BeginChild("measurements", {0, kMostMeasurementRows * line - ImGui::GetStyle().ItemSpacing.y})) {
      ImGuiListClipper clipper;
      clipper.Begin(int(count), line);
      while (clipper.Step()) draw_rows(clipper.DisplayStart, clipper.DisplayEnd);
    }
    ImGui::EndChild();
    describe(ui, "measurements", {});
  }
  if (!removed) return;
  std::vector<Measurement>& measurements = ui.view().measurements.edit();
  measurements.erase(measurements.begin() + std::ptrdiff_t(*removed));
}

}  // namespace

void draw_measure_panel(Ui& ui) {
  Workspace& workspace = ui.workspace;
  View& view = ui.view();
  const Choice tools[] = {{"Crosshair", {"A left drag moves the crosshair", "Esc"}},
                          {"Ruler", {"Drag in a slice, or click both ends", "D"}},
                          {"Angle", {"Click an end, the vertex and the other end", "Shift+D"}}};
  row("Tool");
  if (const auto picked = segmented(ui, "tool", tools, int(workspace.tool))) choose_tool(workspace, Tool(*picked));
  row("Region");
  ImGui::BeginDisabled(!has_plane(view));
  if (button(ui, "region.sphere", "Add a sphere", {"The statistics in a sphere around the crosshair"}, shared_width(2)))
    add_region(ui, RegionShape::Sphere);
  ImGui::SameLine();
  if (button(ui, "region.box", "Add a box", {"The statistics in a box around the crosshair"}))
    add_region(ui, RegionShape::Box);
  ImGui::EndDisabled();

  draw_measurement_list(ui);
  if (latest_ruler(view) == nullptr) return;
  row("Profile");
  checkbox(ui, "profile.show", "Along the last ruler", workspace.arrangement.show_profile,
           {"Plot the selected layer's values along the last ruler", "Shift+P"});
}

}  // namespace voxloupe
