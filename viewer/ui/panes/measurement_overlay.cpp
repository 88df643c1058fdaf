#include "viewer/state/measuring.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {
namespace {

void draw_arc(const Canvas& canvas, const std::vector<glm::dvec2>& at, ImU32 shade) {
  constexpr int kPieces = 16;
  const glm::dvec2 first = at[0] - at[1];
  const glm::dvec2 second = at[2] - at[1];
  const double radius = std::min({22 * canvas.scale, glm::length(first) / 2, glm::length(second) / 2});
  const double sweep = std::atan2(glm::determinant(glm::dmat2(first, second)), glm::dot(first, second));
  const auto on_arc = [&](int piece) {
    const double angle = std::atan2(first.y, first.x) + sweep * piece / kPieces;
    return at[1] + radius * glm::dvec2(std::cos(angle), std::sin(angle));
  };
  for (int piece = 0; piece < kPieces; ++piece) canvas.line(on_arc(piece), on_arc(piece + 1), shade);
}

/// Beside a ruler's middle, or outside an angle's vertex.
void draw_measured_text(const Canvas& canvas, const std::vector<glm::dvec2>& at, const std::string& words,
                        ImU32 shade) {
  const auto unit = [](glm::dvec2 vector) {
    return glm::length(vector) > 1e-6 ? glm::normalize(vector) : glm::dvec2(0, -1);
  };
  const bool ruler = at.size() == 2;
  glm::dvec2 away =
      unit(ruler ? glm::dvec2(at[1].y - at[0].y, at[0].x - at[1].x) : unit(at[1] - at[0]) + unit(at[1] - at[2]));
  if (ruler && away.y > 0) away = -away;
  const glm::dvec2 anchor = 0.5 - 0.5 * glm::clamp(4.0 * away, -1.0, 1.0);
  canvas.plate((ruler ? (at[0] + at[1]) / 2.0 : at[1]) + away * 6.0 * canvas.scale, anchor, words, shade);
}

/// Calls `mark(from, to, width, color)` for each line of a measurement through `at`, and for each dot with from = to.
template <class Point, class Mark>
void for_each_mark(const std::vector<Point>& at, double opacity, Mark mark) {
  const ImU32 shade = faded(color::kAccent, opacity);
  const ImU32 rim = faded(color::kCanvas, 0.6 * opacity);
  for (std::size_t i = 1; i < at.size(); ++i) mark(at[i - 1], at[i], 3.5, rim);
  for (std::size_t i = 1; i < at.size(); ++i) mark(at[i - 1], at[i], 1.5, shade);
  for (const Point& point : at) {
    mark(point, point, 9, rim);
    mark(point, point, 6, shade);
  }
}

void draw_marks(const Canvas& canvas, const std::vector<glm::dvec2>& at, double opacity) {
  for_each_mark(at, opacity, [&](glm::dvec2 from, glm::dvec2 to, double width, ImU32 color) {
    from == to ? canvas.disc(from, width / 2, color) : canvas.line(from, to, color, width);
  });
}

void draw_reading(const Canvas& canvas, const View& view, const Measurement& measurement,
                  const std::vector<glm::dvec2>& at, double opacity) {
  const ImU32 shade = faded(color::kAccent, opacity);
  if (at.size() == 3) draw_arc(canvas, at, shade);
  if (at.size() > 1) draw_measured_text(canvas, at, measurement_text(view.base().geometry, measurement), shade);
}

/// With their depths; none unless all are in front of the eye.
std::vector<glm::dvec3> projected_points(const Canvas& canvas, const View& view, const Measurement& measurement) {
  const CameraFrame camera = place_camera(view.camera, view.base());
  std::vector<glm::dvec3> at;
  for (const glm::dvec3& point : measurement.points) {
    if (!(at.emplace_back(camera.project(point, canvas.size())).z > 0.02 * camera.target_distance)) return {};
  }
  return at;
}

}  // namespace

void draw_measurement(const Canvas& canvas, const View& view, const SlicePlane& plane, const Measurement& measurement) {
  std::vector<glm::dvec2> at;
  std::size_t on_slice = 0;
  for (const glm::dvec3& point : measurement.points) {
    at.push_back(position_in_picture(plane, point, canvas.size()));
    on_slice += lies_on_slice(view, plane, point) ? 1 : 0;
  }
  if (on_slice == 0) return;
  const double opacity = on_slice == at.size() ? 1 : 0.55;
  draw_marks(canvas, at, opacity);
  draw_reading(canvas, view, measurement, at, opacity);
}

void draw_measurements(const Canvas& canvas, const View& view, const SlicePlane& plane) {
  for (const Measurement& measurement : view.measurements) draw_measurement(canvas, view, plane, measurement);
}

void add_measurements(Strokes& strokes, const Canvas& canvas, const View& view) {
  for (const Measurement& measurement : view.measurements) {
    for_each_mark(projected_points(canvas, view, measurement), 1,
                  [&](glm::dvec3 from, glm::dvec3 to, double width, ImU32 color) {
                    strokes.add(from, to, width * canvas.scale, color);
                  });
  }
}

void label_measurements_in_3d(const Canvas& canvas, const View& view) {
  constexpr double kTraceOpacity = 0.22;
  for (const Measurement& measurement : view.measurements) {
    const std::vector<glm::dvec3> points = projected_points(canvas, view, measurement);
    const std::vector<glm::dvec2> at(points.begin(), points.end());
    draw_marks(canvas, at, kTraceOpacity);
    draw_reading(canvas, view, measurement, at, 1);
  }
}

}  // namespace voxloupe
