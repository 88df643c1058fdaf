#include "viewer/ui/choices.hpp"
#include "viewer/ui/color_field.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {

void draw_mode_choice(Ui& ui, const std::string& id, float width) {
  RenderStyle& style = ui.view().style;
  const Choice modes[] = {{"Volume", {"Direct volume rendering: colour and opacity summed along each ray"}},
                          {"MIP", {"The largest value along each ray, shown as a slice would show it"}},
                          {"Surface", {"The isosurface at one level"}}};
  const auto picked = segmented(ui, id, modes, int(style.mode), width > 0 ? width : natural_width(modes));
  if (picked) style.mode = RenderMode(*picked);
}

void draw_volume_panel(Ui& ui) {
  RenderStyle& style = ui.view().style;
  row("Mode");
  draw_mode_choice(ui, "mode", shared_width(1));

  Layer& layer = ui.workspace.selected_layer();
  const Statistics& statistics = ui.view().details[ui.workspace.selected_index()]->statistics;
  if (style.mode == RenderMode::Iso && statistics.min < statistics.max && layer.style == LayerStyle::Image) {
    row("Level");
    color_field(ui, "surface.color", layer.surface_color, {"The surface's colour"});
    ImGui::SameLine();
    slider(ui, "level", layer.level, {statistics.min, statistics.max}, "%.5g",
           {"The value at the surface. Ctrl + click to type it."});
  }

  row("Plane");
  checkbox(ui, "plane.show", "Show slice", style.show_plane, {"Draw the slice inside the volume"});
  ImGui::SameLine(0, px(14));
  checkbox(ui, "plane.cut", "Cut", style.cut_at_plane, {"Leave out what lies on this side of the plane"});
}

}  // namespace voxloupe
