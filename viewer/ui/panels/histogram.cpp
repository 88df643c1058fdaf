#include "viewer/ui/panels/histogram.hpp"

#include "core/scene/layer_look.hpp"
#include "viewer/state/curve_edits.hpp"
#include "viewer/ui/panes/overlays.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

using Part = HistogramGrab::Part;

constexpr double kPlotHeight = 76;
constexpr double kBandHeight = 14;  // of the colour map below the plot
constexpr double kPlotInset = 6;    // keeps points at the ends whole
constexpr double kGrabReach = 8;

/// In the canvas's pixels.
struct Plot {
  Canvas canvas;
  ValueRange range;

  double inset() const { return px(kPlotInset); }
  double width() const { return canvas.size().x - 2 * inset(); }
  double foot() const { return px(kPlotHeight) - inset(); }
  double x(double value) const { return inset() + width() * (value - range.low) / (range.high - range.low); }
  double y(double opacity) const { return glm::mix(foot(), inset(), height_of_opacity(opacity)); }
  double value(double at) const { return glm::mix(range.low, range.high, (at - inset()) / width()); }
  float opacity(double at) const { return opacity_at_height((foot() - at) / (foot() - inset())); }
  glm::dvec2 at(const TransferPoint& point) const { return {x(point.value), y(point.opacity)}; }
};

HistogramGrab part_at(const Plot& plot, const Layer& layer, RenderMode mode, glm::dvec2 pointer) {
  const auto grab = [&](Part part, std::size_t point = 0) {
    return HistogramGrab{part, point, plot.range, pointer, layer.window, layer.transfer};
  };
  const double reach = px(kGrabReach);
  const bool in_plot = pointer.y < px(kPlotHeight);
  if (in_plot && mode == RenderMode::Iso) return grab(Part::Level);
  if (in_plot && mode == RenderMode::Dvr) {
    const std::vector<TransferPoint>& points = layer.transfer.points;
    const auto distance = [&](const TransferPoint& point) { return glm::distance(plot.at(point), pointer); };
    const auto nearest = std::ranges::min_element(points, {}, distance);
    if (nearest != points.end() && distance(*nearest) <= reach) return grab(Part::Point, nearest - points.begin());
    // A steep stretch is caught from the side too.
    const double left = plot.y(layer.transfer.at(plot.value(pointer.x - reach / 2)).a);
    const double right = plot.y(layer.transfer.at(plot.value(pointer.x + reach / 2)).a);
    const bool on_line = std::abs(pointer.y - (left + right) / 2) <= (std::abs(left - right) + reach) / 2;
    return grab(on_line ? Part::Line : Part::Curve);
  }
  const double low = plot.x(layer.window.low);
  const double high = plot.x(layer.window.high);
  if (pointer.x > low + reach && pointer.x < high - reach) return grab(Part::Window);
  return grab(pointer.x < (low + high) / 2 ? Part::Low : Part::High);
}

/// Applies the whole drag to what was there when it began.
void drag_part(const Plot& plot, const HistogramGrab& grab, Layer& layer, glm::dvec2 pointer) {
  const glm::dvec2 moved = pointer - grab.from;
  const double by = plot.value(pointer.x) - plot.value(grab.from.x);
  const double pixel = plot.value(1) - plot.value(0);
  const double value = plot.value(pointer.x);
  if (grab.part == Part::Low) layer.window.low = std::min(value, layer.window.high - pixel);
  if (grab.part == Part::High) layer.window.high = std::max(value, layer.window.low + pixel);
  if (grab.part == Part::Window) layer.window = {grab.window.low + by, grab.window.high + by};
  if (grab.part == Part::Level) layer.level = std::clamp(value, plot.range.low, plot.range.high);
  if (grab.part != Part::Curve && grab.part != Part::Point) return;
  layer.transfer = grab.curve;
  if (grab.part == Part::Curve) return shift_curve(layer.transfer, by);
  if (moved == glm::dvec2(0)) return;
  const TransferPoint& point = grab.curve.points[grab.point];
  move_curve_point(layer.transfer, grab.point, std::clamp(point.value + by, plot.range.low, plot.range.high),
                   plot.opacity(plot.y(point.opacity) + moved.y));
}

void take_plot_input(Ui& ui, const Plot& plot, const HistogramGrab& under, glm::dvec2 pointer) {
  Layer& layer = ui.workspace.selected_layer();
  if (ImGui::IsItemActivated()) {
    HistogramGrab grab = under;
    const bool doubled = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (grab.part == Part::Line || (grab.part == Part::Curve && doubled)) {
      grab.point = add_curve_point(grab.curve, plot.value(pointer.x));
      if (grab.part == Part::Curve) grab.curve.points[grab.point].opacity = plot.opacity(pointer.y);
      grab.part = Part::Point;
    }
    ui.workspace.curve_point = grab.part == Part::Point ? std::optional(grab.point) : std::nullopt;
    ui.histogram_grab = std::move(grab);
  }
  if (!ImGui::IsItemActive()) ui.histogram_grab.reset();
  if (ui.histogram_grab) return drag_part(plot, *ui.histogram_grab, layer, pointer);
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && under.part == Part::Point) {
    remove_curve_point(layer.transfer, under.point);
    ui.workspace.curve_point.reset();
  }
}

void draw_bars(const Plot& plot, const Statistics& statistics) {
  const std::vector<double> heights = histogram_heights(statistics, plot.range, int(plot.width() / px(2)));
  const double step = plot.width() / double(heights.size());
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const double left = plot.inset() + double(i) * step;
    plot.canvas.box({left, glm::mix(plot.foot(), plot.inset(), heights[i])}, {left + step, plot.foot()},
                    color::kSelected);
  }
}

void draw_limits(Ui& ui, const Plot& plot, const Layer& layer) {
  const Canvas& canvas = plot.canvas;
  const double top = px(kPlotHeight);
  const double width = layer.window.high - layer.window.low;
  draw_color_ramp(canvas, {{plot.inset(), top}, {plot.width(), px(kBandHeight - 5)}},
                  is_color_mapped(layer) ? layer : Layer{.inverted = layer.inverted},
                  {(plot.range.low - layer.window.low) / width, (plot.range.high - layer.window.low) / width});
  for (const auto& [name, value] : {std::pair("low", layer.window.low), std::pair("high", layer.window.high)}) {
    const double x = std::round(std::clamp(plot.x(value), plot.inset(), plot.inset() + plot.width()));
    canvas.box({x, plot.inset()}, {x + px(1), top}, faded(color::kAccent, 0.4));
    canvas.box({x - px(3), top - px(3)}, {x + px(4), top + px(kBandHeight - 2)}, color::kCanvas);
    canvas.box({x - px(2), top - px(2)}, {x + px(3), top + px(kBandHeight - 3)}, color::kAccent);
    ui.rects[fmt::format("histogram.{}", name)] = {canvas.area.origin + glm::dvec2(x, top + px(5))};
  }
}

/// Only what is `shown` of it is filled.
void draw_curve(Ui& ui, const Plot& plot, const TransferFunction& curve, const TransferFunction& shown) {
  const Canvas& canvas = plot.canvas;
  std::vector<ImVec2> line;
  for (int column = 0; column <= int(plot.width()); ++column) {
    const double x = plot.inset() + column;
    const glm::vec4 there = curve.at(plot.value(x));
    canvas.box({x, plot.y(shown.at(plot.value(x)).a)}, {x + 1, plot.foot()}, faded(to_color(there), 0.35));
    line.push_back(to_imgui(canvas.area.origin + glm::dvec2(x, plot.y(there.a))));
  }
  canvas.list.AddPolyline(line.data(), int(line.size()), color::kText, 0, float(1.3 * canvas.scale));
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const glm::dvec2 at = plot.at(curve.points[i]);
    const bool selected = ui.workspace.curve_point == i;
    canvas.disc(at, selected ? 6 : 5, selected ? color::kAccent : color::kText);
    canvas.disc(at, 4.2, color::kCanvas);
    canvas.disc(at, 3.4, to_color(curve.points[i].color));
    ui.rects[fmt::format("histogram.point.{}", i)] = {canvas.area.origin + at};
  }
}

Tip part_tip(Part part) {
  switch (part) {
    case Part::Point:
      return {"A point of the opacity curve in 3D. Drag it, or right click to remove it."};
    case Part::Line:
      return {"Drag to add a point to the opacity curve"};
    case Part::Curve:
      return {"The opacity in 3D, over a log histogram. Drag to shift the curve, or double click to add a point."};
    case Part::Level:
      return {"Drag to set the surface's level"};
    default:
      return {"Drag a limit of the window, or between them to move both", "Right drag"};
  }
}

}  // namespace

void draw_histogram(Ui& ui) {
  const Layer& layer = ui.workspace.selected_layer();
  const Statistics& statistics = statistics_of(ui.workspace.selected_layer());
  const RenderMode mode = ui.view().style.mode_of(layer);
  const Rect area{from_imgui(ImGui::GetCursorScreenPos()),
                  {ImGui::GetContentRegionAvail().x, px(kPlotHeight + kBandHeight)}};
  // The range holds still during a drag, since the plot would otherwise shift under the pointer.
  const Plot plot{window_canvas(area), ui.histogram_grab ? ui.histogram_grab->range : plotted_range(layer, statistics)};
  ImGui::InvisibleButton("histogram", to_imgui(area.size));
  const glm::dvec2 pointer = ui.pointer() - area.origin;
  const HistogramGrab under = part_at(plot, layer, mode, area.contains(ui.pointer()) ? pointer : glm::dvec2(0));
  take_plot_input(ui, plot, under, pointer);
  if (ImGui::IsItemHovered()) {
    const Part part = ui.histogram_grab ? ui.histogram_grab->part : under.part;
    ImGui::SetMouseCursor(part == Part::Point || part == Part::Line ? ImGuiMouseCursor_Hand
                                                                    : ImGuiMouseCursor_ResizeEW);
  }
  describe(ui, "histogram", part_tip(under.part));

  const Canvas& canvas = plot.canvas;
  canvas.list.AddRectFilled(to_imgui(area.origin), to_imgui(area.end()), color::kCanvas, px(5));
  canvas.list.PushClipRect(to_imgui(area.origin), to_imgui(area.end()), true);
  draw_bars(plot, statistics);
  draw_limits(ui, plot, layer);
  if (mode == RenderMode::Dvr) draw_curve(ui, plot, layer.transfer, thresholded_in_3d(layer).transfer);
  if (mode == RenderMode::Iso) {
    canvas.line({plot.x(layer.level), 0}, {plot.x(layer.level), plot.foot()}, to_color(layer.surface_color), 2);
  }
  if (ImGui::IsItemHovered() && !ui.histogram_grab) {
    const bool left = pointer.x > area.size.x / 2;
    canvas.text({left ? plot.inset() : area.size.x - plot.inset(), px(2)}, {left ? 0 : 1, 0},
                fmt::format("{:.4g}", plot.value(pointer.x)), color::kText);
  }
  canvas.list.PopClipRect();
}

}  // namespace voxloupe
