#include "viewer/ui/figure_annotations.hpp"

#include "core/scene/layer_look.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/compare.hpp"
#include "viewer/state/layers.hpp"
#include "viewer/state/mosaic.hpp"
#include "viewer/ui/layer_names.hpp"

namespace voxloupe {
namespace {

constexpr double kFigureMargin = 12;
constexpr double kFigureLine = 19;  // from one line of text to the next
constexpr double kLeastAnnotatedSide = 200;
constexpr double kAxesRoom = 100;

/// A channel's own colour, made light enough to read on black.
ImU32 name_color(const Layer& layer) {
  if (!is_color_mapped(layer) || (layer.blend != Blend::Add && !layer.tint)) return color::kText;
  const glm::vec3 own = map_color(layer, 1);
  const auto lack = float(std::max(0.0, 0.4 - brightness_on_paper({own, 1})));
  return to_color(glm::mix(own, glm::vec3(1), lack));
}

/// In the top left corner, below a comparison's caption.
void draw_names(const Canvas& canvas, const Workspace& workspace) {
  glm::dvec2 at = glm::dvec2(kFigureMargin, kFigureMargin + (compares(workspace) ? kFigureLine : 0)) * canvas.scale;
  for (const Layer& layer : workspace.view.scene.layers) {
    if (!layer.visible) continue;
    canvas.text(at, {0, 0}, figure_name(layer), name_color(layer), true);
    at.y += kFigureLine * canvas.scale;
  }
}

/// Says which side is which.
void label_sides(const Canvas& canvas, const View& view, PaneId pane) {
  const std::string left = side_label(view, Side::Left);
  const std::string right = side_label(view, Side::Right);
  if (style_of(view.comparison, pane) == CompareStyle::SideBySide) {
    draw_caption(canvas, side_of(pane) == Side::Left ? left : right, "");
  } else if (style_of(view.comparison, pane) == CompareStyle::Difference) {
    draw_caption(canvas, difference_label(view), "");
  } else {
    const glm::dvec2 line(std::round(view.comparison.wipe * canvas.size().x), 44 * canvas.scale);
    const glm::dvec2 gap(8 * canvas.scale, 0);
    canvas.box({line.x - canvas.scale, 0}, {line.x + canvas.scale, canvas.size().y}, color::kAccent);
    canvas.text(line - gap, {1, 0.5}, left, color::kText, true);
    canvas.text(line + gap, {0, 0.5}, right, color::kText, true);
  }
}

/// On a light background, text keeps within a slice that has room for it, and does not straddle its edge.
Canvas within_slice(Canvas canvas, const View& view, PaneId pane) {
  if (canvas.beneath.empty()) return canvas;
  const FilledPart part = filled_part(view, pane, canvas.size());
  for (int axis = 0; axis < 2; ++axis) {
    if (part.size[axis] < kLeastAnnotatedSide * canvas.scale) continue;
    canvas.area.origin[axis] = std::round(part.center[axis] - part.size[axis] / 2);
    canvas.area.size[axis] = std::floor(part.size[axis]);
  }
  return canvas;
}

void annotate_3d(const Canvas& canvas, const Workspace& workspace, const ExportChoice& choice) {
  const View& view = workspace.view;
  if (choice.draws(Annotation::Measurements)) label_measurements_in_3d(canvas, view);
  if (choice.draws(Annotation::Names)) draw_names(canvas, workspace);
  if (choice.draws(Annotation::Orientation)) draw_axes(canvas, view);
  if (choice.draws(Annotation::ScaleBar)) {
    const double pixel = 2 * place_camera(view.camera, view.base()).half_height / canvas.size().y;
    // In perspective, it holds only at the depth of the point looked at.
    draw_scale_bar(canvas, view.base(), {.x_delta = {pixel, 0, 0}}, view.camera.orthographic ? "" : " at the centre");
  }
  if (!choice.draws(Annotation::ColorBar) || compares(workspace)) return;
  // Only a MIP shows values through the colour map.
  Scene projected = view.scene;
  std::erase_if(projected.layers, [&](const Layer& layer) { return view.style.mode_of(layer) != RenderMode::Mip; });
  Canvas beside_axes = canvas;
  if (choice.draws(Annotation::Orientation)) beside_axes.area.size.x -= kAxesRoom * canvas.scale;
  draw_color_bars(beside_axes, projected);
}

void annotate_slice(const Canvas& canvas, const Workspace& workspace, const ExportChoice& choice) {
  const View& view = workspace.view;
  const SlicePlane plane = pane_plane(view, choice.pane);
  if (choice.draws(Annotation::Crosshair))
    draw_crosshair(canvas, crosshair_lines(canvas, view, workspace.arrangement, choice.pane));
  if (choice.draws(Annotation::Measurements)) draw_measurements(canvas, view, plane);
  const Canvas inner = within_slice(canvas, view, choice.pane);
  if (choice.draws(Annotation::Orientation)) draw_orientation(inner, view.base(), plane);
  if (choice.draws(Annotation::ScaleBar)) draw_scale_bar(inner, view.base(), plane);
  if (choice.draws(Annotation::ColorBar) && !compares(workspace)) draw_color_bars(inner, view.scene);
  if (choice.draws(Annotation::Orientation) && choice.motion == Motion::Sweep) {
    inner.text({inner.size().x - kFigureMargin * inner.scale, kFigureMargin * inner.scale}, {1, 0},
               tile_caption(view.base(), plane), color::kText);
  }
  if (choice.draws(Annotation::Names)) draw_names(inner, workspace);
}

}  // namespace

Strokes figure_strokes(const Canvas& canvas, const View& view, const ExportChoice& choice) {
  Strokes strokes(view, canvas.size());
  if (choice.draws(Annotation::Box)) add_box(strokes, canvas, view);
  if (choice.draws(Annotation::Crosshair)) add_plane_outline(strokes, canvas, view);
  if (choice.draws(Annotation::Measurements)) add_measurements(strokes, canvas, view);
  return strokes;
}

void annotate_pane(const Canvas& canvas, const Workspace& workspace, const ExportChoice& choice) {
  (shows_volume(choice.pane) ? annotate_3d : annotate_slice)(canvas, workspace, choice);
  if (compares(workspace)) label_sides(canvas, workspace.view, choice.pane);
}

void annotate_tile(const Canvas& canvas, const View& view, const ExportChoice& choice, const SlicePlane& plane,
                   bool is_first) {
  if (choice.draws(Annotation::Measurements)) draw_measurements(canvas, view, plane);
  if (!choice.draws(Annotation::Orientation) || !is_first || !view.base().geometry.oriented) return;
  const double inset = 4 * canvas.scale;
  canvas.text({inset, inset}, {0, 0}, anatomical_letters(-plane.x_delta), color::kText, true);
  canvas.text({canvas.size().x - inset, inset}, {1, 0}, anatomical_letters(plane.x_delta), color::kText, true);
}

void draw_legend(const Canvas& canvas, const View& view, const ExportChoice& choice, const SlicePlane& plane) {
  if (choice.draws(Annotation::ScaleBar)) draw_scale_bar(canvas, view.base(), plane);
  std::vector<const Layer*> layers;
  for (const Layer& layer : view.scene.layers) {
    if (layer.visible && is_color_mapped(layer)) layers.push_back(&layer);
  }
  // The grey scan under a map needs no key.
  if (layers.size() > 1 && layers.front()->colormap == Colormap::Gray && layers.front()->blend != Blend::Add)
    layers.erase(layers.begin());
  const double room = canvas.size().x - (choice.draws(Annotation::ScaleBar) ? 150 * canvas.scale : 0);
  const double slot = std::min(280 * canvas.scale, room / double(std::max<std::size_t>(layers.size(), 1)));
  const double margin = kFigureMargin * canvas.scale;
  double left = canvas.size().x - slot * double(layers.size()) + margin;
  for (const Layer* layer : layers) {
    const Rect bar{glm::round(glm::dvec2(left, 27 * canvas.scale)),
                   glm::round(glm::dvec2(slot - 2 * margin, 10 * canvas.scale))};
    if (choice.draws(Annotation::ColorBar)) draw_color_bar(canvas, bar, *layer);
    if (choice.draws(Annotation::Names)) {
      canvas.text({bar.center().x, bar.end().y + 3 * canvas.scale}, {0.5, 0}, figure_name(*layer), name_color(*layer));
    }
    left += slot;
  }
}

}  // namespace voxloupe
