#include "viewer/ui/field_commands.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

/// At most `columns` to a line.
void draw_command_group(Ui& ui, FieldCommand::Group group, int columns) {
  int column = 0;
  for (const FieldCommand& command : field_commands()) {
    if (command.group != group || command.id == std::string_view(Crop::kAbout.name)) continue;  // it has a section
    if (column > 0) ImGui::SameLine();
    ImGui::BeginDisabled(!command.enabled(ui));
    if (button(ui, std::string("field.") + command.id, command.button.c_str(), command.tip,
               shared_width(columns - column))) {
      ui.attempt([&] { command.run(ui); });
    }
    ImGui::EndDisabled();
    column = (column + 1) % columns;
  }
}

}  // namespace

void draw_field_panel(Ui& ui) {
  using enum FieldCommand::Group;
  draw_command_group(ui, Show, 1);
  Layer& layer = ui.workspace.selected_layer();
  if (layer.style == LayerStyle::Image) {
    row("Contours");
    const double speed = (layer.window.high - layer.window.low) / 1000;
    number_field(ui, "field.contours", layer.contour_spacing, {speed, 5},
                 {"The step between contour lines, with a bold one at zero; 0 for none"});
    layer.contour_spacing = std::max(layer.contour_spacing, 0.0);
    row("Mark NaN");
    checkbox(ui, "field.mark", "In slices", layer.mark_nonfinite,
             {"Show NaN in magenta and infinity in green. Otherwise they are empty."});
    ImGui::SameLine(0, px(14));
    checkbox(ui, "field.mark_3d", "In 3D", layer.nonfinite_in_3d,
             {"Show NaN as solids of magenta, and infinity as solids of green. Otherwise they are clear."});
  }
  row("Go to");
  draw_command_group(ui, GoTo, 4);
  draw_command_group(ui, Make, 3);
  if (could_be_vectors(layer)) draw_command_group(ui, Vectors, 2);
  draw_command_group(ui, Result, 3);
}

}  // namespace voxloupe
