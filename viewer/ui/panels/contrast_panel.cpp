#include "core/scene/presets.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

void draw_colormap(Colormap map, const Rect& area) {
  for (int x = 0; x < int(area.size.x); ++x) {
    const ImU32 shade = to_color(colormap_color(map, float(x / (area.size.x - 1))));
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(area.origin + glm::dvec2(x, 0)),
                                              to_imgui(area.origin + glm::dvec2(x + 1, area.size.y)), shade);
  }
}

void draw_window(Ui& ui, Layer& layer, const Statistics& statistics) {
  ValueRange window = layer.window;
  const double speed = (window.high - window.low) / 300;
  row("Window");
  number_field(ui, "window.low", window.low, {speed, 5, shared_width(3)},
               {"The value at the colour map's low end", "Right drag"});
  ImGui::SameLine();
  number_field(ui, "window.high", window.high, {speed, 5, shared_width(2)},
               {"The value at the colour map's high end", "Right drag"});
  // Moving one end past the other takes that one along, so the two can be typed in either order.
  const double width = layer.window.high - layer.window.low;
  if (window.low >= window.high && window.low != layer.window.low) window.high = window.low + width;
  if (window.low >= window.high) window.low = window.high - width;
  if (window.low < window.high) layer.window = window;

  ImGui::SameLine();
  if (button(ui, "window.auto", "Auto", {"Contrast from percentiles", "A"}))
    layer.window = automatic_window(statistics);
}

}  // namespace

void draw_contrast_panel(Ui& ui) {
  Layer& layer = ui.workspace.selected_layer();
  if (layer.style != LayerStyle::Image) return wrapped_text("Each label has a colour of its own.");
  draw_window(ui, layer, ui.view().details[ui.workspace.selected_index()]->statistics);

  row("Colours");
  const DropdownStyle style{
      .width = ImGui::GetContentRegionAvail().x - shared_width(3) - ImGui::GetStyle().ItemSpacing.x,
      .swatch = [](int map, const Rect& area) { draw_colormap(Colormap(map), area); }};
  if (const auto picked = dropdown(ui, "colormap", choices_of<Colormap>(), int(layer.colormap),
                                   {"The colour map of slices and of MIP"}, style)) {
    layer.colormap = Colormap(*picked);
  }
  ImGui::SameLine();
  checkbox(ui, "invert", "Invert", layer.inverted, {"Run the colour map backwards"});
}

}  // namespace voxloupe
