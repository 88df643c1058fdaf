#include "viewer/ui/panes/overlays.hpp"

#include <algorithm>

#include "core/scene/layer_look.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/drawing.hpp"
#include "viewer/state/layers.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr double kMargin = 12;
constexpr double kCrosshairInset = 40;  // from the picture's sides; the letters are outside that

double crosshair_width(const Canvas& canvas) { return std::max(1.0, std::floor(canvas.scale)); }

ImU32 axis_color(glm::dvec3 direction) { return color::kAxes[dominant_axis(direction)]; }

void draw_letters(const Canvas& canvas, const Volume& volume, const SlicePlane& plane) {
  const glm::dvec2 inset(kMargin * canvas.scale);
  for (const glm::dvec2 side : {glm::dvec2(1, 0), glm::dvec2(-1, 0), glm::dvec2(0, 1), glm::dvec2(0, -1)}) {
    const glm::dvec3 direction = side.x * plane.x_delta + side.y * plane.y_delta;
    const int axis = dominant_axis(direction);
    if (!volume.geometry.oriented && direction[axis] < 0) continue;
    const std::string label = volume.geometry.oriented ? anatomical_letters(direction) : std::string{"xyz"[axis]};
    const glm::dvec2 anchor = (side + 1.0) / 2.0;
    canvas.text(glm::mix(inset, canvas.size() - inset, anchor), anchor, label, axis_color(direction), true);
  }
}

void add_edges(Strokes& strokes, const std::vector<Edge>& edges, double width, ImU32 color) {
  for (const Edge& edge : edges) strokes.add(edge.from, edge.to, width, color);
}

}  // namespace

void draw_caption(const Canvas& canvas, const std::string& title, const std::string& detail) {
  const glm::dvec2 corner(kMargin * canvas.scale);
  canvas.text(corner, {0, 0}, title, color::kText, true);
  canvas.text(corner + glm::dvec2(0, 19 * canvas.scale), {0, 0}, detail, color::kDim);
}

void draw_orientation(const Canvas& canvas, const Volume& volume, const SlicePlane& plane) {
  draw_letters(canvas, volume, plane);
  canvas.text(canvas.size() - kMargin * canvas.scale, {1, 1}, convention_name(volume, plane), color::kDim);
}

void draw_scale_bar(const Canvas& canvas, const Volume& volume, const SlicePlane& plane, const char* suffix) {
  const ScaleBar bar = scale_bar(volume.geometry, plane, std::min(130 * canvas.scale, canvas.size().x / 3));
  const double line = std::round(canvas.scale);
  const glm::dvec2 left = glm::round(glm::dvec2(kMargin * canvas.scale, canvas.size().y - kMargin * canvas.scale));
  const glm::dvec2 right = left + glm::dvec2(bar.pixels, 0);
  const Canvas::Ink ink = canvas.ink(left - glm::dvec2(0, 2 * line), right, color::kText);
  canvas.box(left - glm::dvec2(line, 3 * line), right + line, faded(ink.rim, 0.6));
  canvas.box(left - glm::dvec2(0, 2 * line), right, ink.color);
  canvas.text(left - glm::dvec2(0, 6 * canvas.scale), {0, 1}, bar.label + suffix, color::kText);
}

void draw_color_ramp(const Canvas& canvas, const Rect& area, const Layer& layer, ValueRange span) {
  for (int x = 0; x < int(area.size.x); ++x) {
    const auto position = float(glm::mix(span.low, span.high, (x + 0.5) / area.size.x));
    const bool is_clear = std::abs(glm::mix(layer.window.low, layer.window.high, position)) < layer.threshold;
    const glm::vec3 light = is_clear ? glm::vec3(0) : window_color(layer, position);
    const glm::vec4 ink = as_ink(light);
    canvas.box(area.origin + glm::dvec2(x, 0), area.origin + glm::dvec2(x + 1, area.size.y),
               canvas.dark_on_light ? to_color(glm::vec3(ink) + (1 - ink.a))
               : is_clear           ? color::kCanvas
                                    : to_color(light));
  }
}

void draw_color_bar(const Canvas& canvas, const Rect& area, const Layer& layer) {
  const glm::dvec2 corner = area.origin;
  const glm::dvec2 size = area.size;
  const double line = std::round(canvas.scale);
  canvas.box(corner - line, corner + size + line, color::kSelected);
  Layer bar = layer;
  if (std::exchange(bar.log_scale, false)) bar.threshold = 0;  // it then runs evenly through the decades
  draw_color_ramp(canvas, {corner, size}, bar);
  const glm::dvec2 above = corner - glm::dvec2(0, 2 * line);
  canvas.text(above, {0, 1},
              layer.log_scale ? fmt::format("{:.2g}", layer.window.low) : limit_text(layer.window.low, layer.window),
              color::kText);
  const std::string middle =
      layer.log_scale                                              ? "log"
      : layer.threshold > 0 && layer.window.low < -layer.threshold ? "±" + limit_text(layer.threshold, layer.window)
      : layer.threshold > std::max(layer.window.low, 0.0)          ? "from " + limit_text(layer.threshold, layer.window)
                                                                   : "";
  canvas.text(above + glm::dvec2(size.x / 2, 0), {0.5, 1}, middle, color::kDim);
  canvas.text(above + glm::dvec2(size.x, 0), {1, 1}, limit_text(layer.window.high, layer.window), color::kText);
}

void draw_color_bars(const Canvas& canvas, const Scene& scene) {
  const glm::dvec2 size = glm::round(glm::dvec2(std::min(120 * canvas.scale, canvas.size().x / 3), 6 * canvas.scale));
  glm::dvec2 corner = glm::round(canvas.size() - glm::dvec2(kMargin, kMargin + 22) * canvas.scale - size);
  for (const Layer& layer : scene.layers) {
    if (!layer.visible || !is_color_mapped(layer)) continue;
    if (corner.y < canvas.size().y / 2 + 30 * canvas.scale) return;  // it would reach the letter
    draw_color_bar(canvas, {corner, size}, layer);
    corner.y -= std::round(30 * canvas.scale);
  }
}

CrosshairLines crosshair_lines(const Canvas& canvas, const View& view, const Arrangement& arrangement, PaneId id) {
  const SlicePlane plane = pane_plane(view, id);
  const std::array directions =
      is_linked(arrangement, id) ? crossing_lines(view, id) : std::array{plane.x_delta, plane.y_delta};
  const glm::dvec2 exact = position_in_picture(plane, crosshair_on_plane(view), canvas.size());
  const double width = crosshair_width(canvas);
  CrosshairLines lines{glm::floor(exact - (width - 1) / 2) + width / 2};
  const glm::dvec2 inset(kCrosshairInset * canvas.scale);
  for (int i = 0; i < 4; ++i) {
    const glm::dvec3 along = directions[i % 2] * (i < 2 ? 1.0 : -1.0);
    CrosshairLines::Arm& arm = lines.arms[i];
    arm = {glm::normalize(position_in_picture(plane, plane.center + along, {0, 0})), 9 * canvas.scale, HUGE_VAL,
           axis_color(along)};
    for (int axis = 0; axis < 2; ++axis) {
      const double low = inset[axis] - lines.middle[axis];
      const double high = canvas.size()[axis] - inset[axis] - lines.middle[axis];
      if (std::abs(arm.direction[axis]) < 1e-5) {
        arm.direction[axis] = 0;
        if (low > inset[axis] || high < -inset[axis]) arm.to = 0;
      } else {
        arm.from = std::max(arm.from, (arm.direction[axis] > 0 ? low : high) / arm.direction[axis]);
        arm.to = std::min(arm.to, (arm.direction[axis] > 0 ? high : low) / arm.direction[axis]);
      }
    }
  }
  return lines;
}

void draw_crosshair(const Canvas& canvas, const CrosshairLines& lines) {
  const double width = crosshair_width(canvas);
  for (const CrosshairLines::Arm& arm : lines.arms) {
    if (arm.from >= arm.to) continue;
    const glm::dvec2 from = lines.middle + arm.direction * arm.from;
    const glm::dvec2 to = lines.middle + arm.direction * arm.to;
    if (arm.direction.x == 0 || arm.direction.y == 0) {
      canvas.box(glm::min(from, to) - width / 2, glm::max(from, to) + width / 2, faded(arm.color, 0.55));
    } else {
      canvas.line(from, to, faded(arm.color, 0.7), width / canvas.scale);
    }
  }
}

void add_box(Strokes& strokes, const Canvas& canvas, const View& view) {
  add_edges(strokes, box_edges(view, canvas.size()), canvas.scale, faded(color::kDim, 0.3));
  add_edges(strokes, crop_edges(view, canvas.size()), canvas.scale, faded(color::kText, 0.6));
}

void add_plane_outline(Strokes& strokes, const Canvas& canvas, const View& view, bool lit) {
  add_edges(strokes, plane_outline(view, canvas.size()), (lit ? 2.5 : 1.4) * canvas.scale, faded(color::kAccent, 0.85));
}

void draw_axes(const Canvas& canvas, const View& view) {
  const CameraFrame camera = place_camera(view.camera, view.base());
  const glm::dvec2 center = canvas.size() - 54 * canvas.scale;
  std::array axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](int axis) { return -camera.forward[axis]; });
  for (const int axis : axes) {
    const glm::dvec2 tip = center + glm::dvec2(camera.right[axis], -camera.up[axis]) * 32.0 * canvas.scale;
    canvas.line(center, tip, color::kAxes[axis], 2);
    canvas.disc(tip, 9.5, color::kAxes[axis]);
    canvas.plain_text(tip, {(view.base().geometry.oriented ? "RAS" : "XYZ")[axis]}, color::kCanvas);
  }
}

}  // namespace voxloupe
