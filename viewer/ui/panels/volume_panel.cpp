#include "viewer/state/captions.hpp"
#include "viewer/state/render_modes.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/color_field.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

/// `scope` is a further line for the tooltips, which says what changes where there are several layers.
std::array<Choice, 4> mode_choices(const View& view, const std::string& scope) {
  const auto choice = [&](RenderMode mode, const std::string& tip) {
    return Choice{mode_label(mode), {.text = tip, .more = view.scene.layers.size() > 1 ? scope : ""}};
  };
  return {
      choice(RenderMode::Dvr, "Direct volume rendering: colour and opacity summed along each ray"),
      choice(RenderMode::Mip, "The largest value along each ray, shown as a slice would show it"),
      choice(RenderMode::Iso, "The isosurface at one level"),
      Choice{"Path", {"Path tracing of all layers, with real light and shadows. It converges while the view rests."}}};
}

}  // namespace

void draw_shared_mode_choice(Ui& ui, const std::string& id, std::optional<float> list_width) {
  const std::array choices = mode_choices(ui.view(), "Sets all layers. The 3D section sets the selected one.");
  const std::vector<RenderMode> modes = visible_modes(ui.view());
  const int lit = ui.view().style.path.enabled ? int(PictureMode::Path) : (modes.size() == 1 ? int(modes.front()) : -1);
  const auto picked =
      list_width ? dropdown(ui, id, choices, lit, {"The mode of all layers"}, {*list_width}, lit < 0 ? "Mixed" : "")
                 : segmented(ui, id, choices, lit, natural_width(choices));
  if (picked) choose_mode(ui.view(), PictureMode(*picked));
}

void draw_volume_panel(Ui& ui) {
  RenderStyle& style = ui.view().style;
  Layer& layer = ui.workspace.selected_layer();
  row("Mode");
  const std::array choices = mode_choices(ui.view(), "Sets the selected layer. The 3D pane's buttons set all layers.");
  if (const auto picked =
          segmented(ui, "mode", choices, style.path.enabled ? int(PictureMode::Path) : int(style.mode_of(layer)))) {
    if (PictureMode(*picked) == PictureMode::Path) {
      choose_mode(ui.view(), PictureMode::Path);
    } else {
      style.path.enabled = false;
      set_layer_mode(ui.view(), ui.workspace.selected_index(), RenderMode(*picked));
    }
  }
  if (style.path.enabled) draw_lighting_choice(ui);

  const Statistics& statistics = statistics_of(ui.workspace.selected_layer());
  if (style.mode_of(layer) == RenderMode::Iso && statistics.min < statistics.max && layer.style == LayerStyle::Image) {
    row("Level");
    color_field(ui, "surface.color", layer.surface_color, {"The surface's colour"});
    ImGui::SameLine();
    slider(ui, "level", layer.level, {statistics.min, statistics.max}, "%.5g",
           {"The value at the surface. Drag, or click and type."});
  }

  row("Plane");
  checkbox(ui, "plane.show", "Show slice", style.show_plane, {"Draw the slice inside the volume"});
  ImGui::SameLine(0, px(14));
  checkbox(ui, "plane.cut", "Cut", style.cut_at_plane, {"Leave out what lies on this side of the plane"});
}

}  // namespace voxloupe
