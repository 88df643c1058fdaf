#include "core/scene/presets.hpp"
#include "viewer/state/curve_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/color_field.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/histogram.hpp"
#include "viewer/ui/panels/panels.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {
namespace {

void draw_presets(Ui& ui, Layer& layer, const Statistics& statistics) {
  const Choice presets[] = {{"Automatic", {"Window and curve from the histogram. The key sets the window alone.", "A"}},
                            {"CT bone", {"-500 to 1300 HU"}},
                            {"CT soft tissue", {"-160 to 240 HU"}},
                            {"CT lung", {"-1350 to 150 HU"}},
                            {"CT vessels", {"-100 to 600 HU"}},
                            {"MRI", {"Skin tones, with the background hidden"}},
                            {"Microscopy", {"A translucent glow in the layer's colour"}},
                            {"Distance field", {"A diverging map about zero, with contour lines"}},
                            {"Signed", {"Cool below zero and warm above, and clear near it"}}};
  static_assert(std::size(presets) == names_of(Preset{}).size());
  const auto picked =
      dropdown(ui, "preset", presets, -1, {"Set the window, the opacity curve and the level"}, {}, "Preset");
  if (!picked) return;
  choose_preset(layer, Preset(*picked), statistics);
  ui.workspace.curve_point.reset();
}

void draw_curve_point(Ui& ui, Layer& layer) {
  TransferFunction& curve = layer.transfer;
  const std::size_t index = ui.workspace.curve_point.value_or(curve.points.size());
  if (index >= curve.points.size() || ui.view().style.mode_of(layer) != RenderMode::Dvr) return;
  double value = curve.points[index].value;
  double opacity = curve.points[index].opacity;
  row("Point");
  const float width = shared_width(3);
  bool moved = number_field(ui, "point.value", value, {drag_speed(layer.window), 5, width},
                            {"The value at the selected point of the curve"});
  ImGui::SameLine();
  moved |= number_field(ui, "point.opacity", opacity, {std::max(opacity, 0.002) / 60, 3, width},
                        {"The opacity of one voxel's thickness at this point, from 0 to 1"});
  if (moved) move_curve_point(curve, index, value, float(opacity));
  ImGui::SameLine();
  color_field(ui, "point.color", curve.points[index].color, {"The colour in 3D at this point"});
  ImGui::SameLine();
  ImGui::BeginDisabled(curve.points.size() <= 2);
  if (icon_button(ui, "point.remove", icon::kClose, {"Remove this point", "Right click"})) {
    remove_curve_point(curve, index);
    ui.workspace.curve_point.reset();
  }
  ImGui::EndDisabled();
}

void draw_window(Ui& ui, Layer& layer, const Statistics& statistics) {
  ValueRange window = layer.window;
  const double speed = drag_speed(window);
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
  draw_presets(ui, layer, statistics);
}

void draw_colormap_choice(Ui& ui, Layer& layer) {
  const DropdownStyle style{
      .width = ImGui::GetContentRegionAvail().x - shared_width(3) - ImGui::GetStyle().ItemSpacing.x,
      .swatch = [&](int map, const Rect& area) {
        const Layer look = map < 0 ? Layer{.tint = layer.tint} : Layer{.colormap = Colormap(map)};
        draw_color_ramp(window_canvas(area), {{0, 0}, area.size}, look);
      }};
  if (const auto picked = dropdown(ui, "colormap", choices_of<Colormap>(), layer.tint ? -1 : int(layer.colormap),
                                   {"The colour map. Choosing one also colours the curve and the surface."}, style,
                                   layer.tint ? "The file's" : "")) {
    set_colormap(layer, Colormap(*picked));
  }
  ImGui::SameLine();
}

void draw_tone(Ui& ui, Layer& layer) {
  row("Gamma");
  if (number_field(ui, "gamma", layer.gamma, {0.005, 3, shared_width(3)},
                   {"Below 1, faint values become brighter in slices and MIP"}))
    layer.gamma = std::clamp(layer.gamma, 0.01, 100.0);
  ImGui::SameLine(0, px(10));
  if (bool on = layer.log_scale;
      checkbox(ui, "log", "Log scale", on, {"Give each power of ten in the window as many colours"}))
    switch_log_scale(layer, statistics_of(layer));
}

void draw_threshold(Ui& ui, Layer& layer) {
  const double reach = std::max({-layer.window.low, layer.window.high, layer.threshold});
  row("Threshold");
  double threshold = layer.threshold;
  if (slider(ui, "threshold", threshold, {0, reach > 0 ? reach : 1}, layer.window.low < 0 ? "± %.4g" : "%.4g",
             {"Values nearer to zero than this are clear, in slices and in 3D"}))
    set_threshold(layer, threshold);
}

}  // namespace

void draw_contrast_panel(Ui& ui) {
  Layer& layer = ui.workspace.selected_layer();
  draw_histogram(ui);
  draw_curve_point(ui, layer);
  draw_window(ui, layer, statistics_of(layer));

  row("Colours");
  if (is_color_mapped(layer)) draw_colormap_choice(ui, layer);
  checkbox(ui, "invert", "Invert", layer.inverted, {"Show low values as high ones"});
  if (is_color_mapped(layer) && layer.colormap != Colormap::ColdHot) draw_tone(ui, layer);
  if (layer.data->overlay || layer.threshold > 0 || layer.colormap == Colormap::ColdHot) draw_threshold(ui, layer);
}

}  // namespace voxloupe
