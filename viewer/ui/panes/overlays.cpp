#include "viewer/ui/panes/overlays.hpp"

#include <algorithm>

#include "viewer/state/captions.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr double kMargin = 12;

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

void draw_scale_bar(const Canvas& canvas, const Volume& volume, const SlicePlane& plane) {
  const ScaleBar bar = scale_bar(volume.geometry, plane, std::min(130 * canvas.scale, canvas.size().x / 3));
  const double line = std::round(canvas.scale);
  const glm::dvec2 left = glm::round(glm::dvec2(kMargin * canvas.scale, canvas.size().y - kMargin * canvas.scale));
  const glm::dvec2 right = left + glm::dvec2(bar.pixels, 0);
  canvas.box(left - glm::dvec2(line, 3 * line), right + line, faded(color::kCanvas, 0.6));
  canvas.box(left - glm::dvec2(0, 2 * line), right, color::kText);
  canvas.text(left - glm::dvec2(0, 6 * canvas.scale), {0, 1}, bar.label, color::kText);
}

}  // namespace

void draw_caption(const Canvas& canvas, const std::string& title, const std::string& detail) {
  const glm::dvec2 corner(kMargin * canvas.scale);
  canvas.text(corner, {0, 0}, title, color::kText, true);
  canvas.text(corner + glm::dvec2(0, 19 * canvas.scale), {0, 0}, detail, color::kDim);
}

void draw_slice_annotations(const Canvas& canvas, const Volume& volume, const SlicePlane& plane) {
  draw_letters(canvas, volume, plane);
  draw_scale_bar(canvas, volume, plane);
  canvas.text(canvas.size() - kMargin * canvas.scale, {1, 1}, convention_name(volume, plane), color::kDim);
}

void draw_crosshair(const Canvas& canvas, const SlicePlane& plane, glm::dvec3 crosshair) {
  const double width = std::max(1.0, std::floor(canvas.scale));
  const glm::dvec2 at = glm::floor(position_in_picture(plane, crosshair, canvas.size()) - (width - 1) / 2);
  const double gap = 9 * canvas.scale;
  const double inset = kCrosshairInset * canvas.scale;
  for (int axis = 0; axis < 2; ++axis) {
    const ImU32 shade = faded(axis_color(axis == 0 ? plane.x_delta : plane.y_delta), 0.55);
    const auto piece = [&](double from, double to) {
      glm::dvec2 low = at;
      glm::dvec2 high = at + width;
      low[axis] = std::max(from, inset);
      high[axis] = std::min(to, canvas.size()[axis] - inset);
      canvas.box(low, high, shade);
    };
    piece(0, at[axis] - gap);
    piece(at[axis] + width + gap, canvas.size()[axis]);
  }
}

void draw_edges(const Canvas& canvas, const std::vector<Edge>& edges, bool in_front, ImU32 color, double width) {
  for (const Edge& edge : edges) {
    if (edge.in_front == in_front) canvas.line(edge.from, edge.to, color, width);
  }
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
