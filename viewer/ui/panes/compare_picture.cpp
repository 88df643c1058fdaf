#include "viewer/ui/panes/compare_picture.hpp"

namespace voxloupe {
namespace {

constexpr double kLegendWidth = 232;

/// Takes the drags of the line between the sides, and returns where it is.
double drag_wipe(const Pane& pane) {
  double& share = pane.ui.view().comparison.wipe;
  const Rect& area = pane.canvas.area;
  const double reach = px(9);
  const double before = std::round(std::clamp(share, 0.0, 1.0) * area.size.x);
  ImGui::SetCursorScreenPos(to_imgui(area.origin + glm::dvec2(before - reach, 0)));
  ImGui::InvisibleButton("wipe", to_imgui({2 * reach, area.size.y}));
  describe(pane.ui, "wipe", {"Drag to wipe between the two sides"});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return before;
  // The line stays clear of the corner's button and the pane's edges, where it could not be grabbed.
  share = std::clamp((pane.ui.pointer().x - area.origin.x) / area.size.x, 0.02, 0.95);
  return std::round(share * area.size.x);
}

void draw_wipe(const Pane& pane, const PictureRequest& request, const Strokes& strokes) {
  const View& view = pane.ui.view();
  const Canvas& canvas = pane.canvas;
  const double x = drag_wipe(pane);
  for (const Side side : {Side::Left, Side::Right}) {
    const bool left = side == Side::Left;
    canvas.list.PushClipRect(to_imgui(canvas.area.origin + glm::dvec2(left ? 0 : x, 0)),
                             to_imgui(canvas.area.origin + glm::dvec2(left ? x : pane.size().x, pane.size().y)), true);
    pane.draw_request(side_request(view, request, side), strokes, left ? ".left" : "");
    canvas.list.PopClipRect();
  }
  canvas.box({x - px(2), 0}, {x + px(2), pane.size().y}, faded(color::kCanvas, 0.5));
  canvas.box({x - px(1), 0}, {x + px(1), pane.size().y}, color::kAccent);
  // Above the middle, which the crosshair has at first.
  const glm::dvec2 grip(x, px(76));
  canvas.disc(grip, 12.5, faded(color::kCanvas, 0.7));
  canvas.disc(grip, 11, color::kAccent);
  for (const double way : {-canvas.scale, canvas.scale}) {
    const glm::dvec2 foot = grip + glm::dvec2(2 * way, 0);
    canvas.polygon({foot + glm::dvec2(5 * way, 0), foot + glm::dvec2(0, 4 * way), foot - glm::dvec2(0, 4 * way)},
                   color::kCanvas);
  }
  canvas.text(grip - glm::dvec2(px(18), 0), {1, 0.5}, side_label(view, Side::Left), color::kText, true);
  canvas.text(grip + glm::dvec2(px(18), 0), {0, 0.5}, side_label(view, Side::Right), color::kText, true);
}

/// Textures hold 32-bit floats at most, so wider values may differ unseen.
const char* sameness(const Pane& pane) {
  const View& view = pane.ui.view();
  const auto pair = compared_layers(view);
  const auto is_wide = [&](std::size_t index) {
    const ScalarType type = view.scene.layers[index].volume.layout.type;
    return size_of(type) > 2 && type != ScalarType::F32;
  };
  if (pair && (is_wide(pair->left) || is_wide(pair->right))) return "The same, as 32-bit floats.";
  return pair ? "The two sides are the same here." : "The two sides are the same.";
}

void draw_legend(const Pane& pane, const DifferenceFigures& figures) {
  const Canvas& canvas = pane.canvas;
  const glm::dvec2 corner(pane.size().x - px(kLegendWidth + 22), px(52));
  const glm::dvec2 bar(px(kLegendWidth), px(10));
  const bool differs = figures.largest > 0;
  const auto at = [&](double x, double y) { return corner + glm::dvec2(x * bar.x, px(y)); };
  canvas.list.AddRectFilled(to_imgui(canvas.area.origin + corner - double(px(10))),
                            to_imgui(canvas.area.origin + at(1, differs ? 97 : 17) + double(px(10))),
                            faded(color::kPanel, 0.92), px(6));
  if (!differs) {
    canvas.text(
        corner, {0, 0},
        pane.ui.texts["difference.none"] = figures.pixels > 0 ? sameness(pane) : "No pixel has two finite values.",
        color::kText);
    return;
  }
  for (int x = 0; x < int(bar.x); ++x) {
    canvas.box(corner + glm::dvec2(x, 0), corner + glm::dvec2(x + 1, bar.y),
               to_color(colormap_color(figures.colormap, float(x / (bar.x - 1)))));
  }
  const std::string largest = pane.ui.texts["difference.largest"] = fmt::format("{:.4g}", figures.largest);
  const std::string reach = pane.ui.texts["difference.reach"] = fmt::format("{:.4g}", figures.reach);
  canvas.text(at(0, 13), {0, 0}, "−" + reach, color::kDim);
  canvas.text(at(0.5, 13), {0.5, 0}, "0", color::kDim);
  canvas.text(at(1, 13), {1, 0}, "+" + reach, color::kDim);
  const auto line = [&](double y, const std::string& label, const std::string& words) {
    canvas.text(at(0, y), {0, 0}, label, color::kDim);
    canvas.text(at(1, y), {1, 0}, words, color::kText);
  };
  line(40, "Maximum", largest);
  line(60, "RMS", pane.ui.texts["difference.rms"] = fmt::format("{:.4g}", figures.rms));
  const char* unit = shows_volume(pane.id) ? "Levels of 255" : "Real values";
  line(80, fmt::format("{}, over {} pixels", unit, figures.pixels), "");
}

}  // namespace

void draw_compared_picture(const Pane& pane, const PictureRequest& request, const Strokes& strokes) {
  const View& view = pane.ui.view();
  const CompareStyle style = style_of(view.comparison, pane.id);
  if (style == CompareStyle::Wipe) return draw_wipe(pane, request, strokes);
  if (style == CompareStyle::SideBySide) {
    return pane.draw_request(side_request(view, request, side_of(pane.id)), strokes);
  }
  pane.draw_request(difference_request(view, request), strokes, ".difference");
  if (const auto figures = pane.ui.services.difference(fmt::format("{}.difference", name_of(pane.id)))) {
    draw_legend(pane, *figures);
  }
}

std::string compare_title(const Pane& pane) {
  const View& view = pane.ui.view();
  std::string& title = pane.ui.texts[fmt::format("{}.title", name_of(pane.id))];
  const CompareStyle style = style_of(view.comparison, pane.id);
  if (style == CompareStyle::SideBySide) return title = side_label(view, side_of(pane.id));
  return title = style == CompareStyle::Wipe ? "Wipe" : difference_label(view);
}

}  // namespace voxloupe
