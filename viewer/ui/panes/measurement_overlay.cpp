#include <fmt/core.h>

#include <algorithm>

#include "viewer/state/measuring.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {
namespace {

// In one picture. More could not be told apart, and would slow the window down.
constexpr std::size_t kMostDrawn = 500;
constexpr std::size_t kMostNumbered = 100;
constexpr double kNumberReach = 120;  // how far from its measurement a number may end

void draw_arc(const Canvas& canvas, const std::vector<glm::dvec2>& at, ImU32 ink) {
  constexpr int kPieces = 16;
  const glm::dvec2 first = at[0] - at[1];
  const glm::dvec2 second = at[2] - at[1];
  const double radius = std::min({22 * canvas.scale, glm::length(first) / 2, glm::length(second) / 2});
  const double sweep = std::atan2(glm::determinant(glm::dmat2(first, second)), glm::dot(first, second));
  const auto on_arc = [&](int piece) {
    const double angle = std::atan2(first.y, first.x) + sweep * piece / kPieces;
    return at[1] + radius * glm::dvec2(std::cos(angle), std::sin(angle));
  };
  for (int piece = 0; piece < kPieces; ++piece) canvas.line(on_arc(piece), on_arc(piece + 1), ink);
}

/// Beside a ruler's middle, or outside an angle's vertex.
void draw_measured_text(const Canvas& canvas, const std::vector<glm::dvec2>& at, const std::string& words, ImU32 ink) {
  const auto unit = [](glm::dvec2 vector) {
    return glm::length(vector) > 1e-6 ? glm::normalize(vector) : glm::dvec2(0, -1);
  };
  const bool ruler = at.size() == 2;
  glm::dvec2 away =
      unit(ruler ? glm::dvec2(at[1].y - at[0].y, at[0].x - at[1].x) : unit(at[1] - at[0]) + unit(at[1] - at[2]));
  if (ruler && away.y > 0) away = -away;
  const glm::dvec2 anchor = 0.5 - 0.5 * glm::clamp(4.0 * away, -1.0, 1.0);
  canvas.plate((ruler ? (at[0] + at[1]) / 2.0 : at[1]) + away * 6.0 * canvas.scale, anchor, words, ink);
}

/// Calls `mark(from, to, width, color)` for each line of a measurement through `at`, and for each dot with from = to.
template <class Point, class Mark>
void for_each_mark(const std::vector<Point>& at, double opacity, Mark mark) {
  const ImU32 ink = faded(color::kAccent, opacity);
  const ImU32 rim = faded(color::kCanvas, 0.6 * opacity);
  for (std::size_t i = 1; i < at.size(); ++i) mark(at[i - 1], at[i], 3.5, rim);
  for (std::size_t i = 1; i < at.size(); ++i) mark(at[i - 1], at[i], 1.5, ink);
  for (const Point& point : at) {
    mark(point, point, 9, rim);
    mark(point, point, 6, ink);
  }
}

void draw_marks(const Canvas& canvas, const std::vector<glm::dvec2>& at, double opacity) {
  for_each_mark(at, opacity, [&](glm::dvec2 from, glm::dvec2 to, double width, ImU32 color) {
    from == to ? canvas.disc(from, width / 2, color) : canvas.line(from, to, color, width);
  });
}

void draw_reading(const Canvas& canvas, const View& view, const Measurement& measurement,
                  const std::vector<glm::dvec2>& at, double opacity) {
  const ImU32 ink = faded(color::kAccent, opacity);
  if (at.size() == 3) draw_arc(canvas, at, ink);
  if (at.size() > 1) draw_measured_text(canvas, at, measurement_text(view.base().geometry, measurement), ink);
}

/// Whether a measurement, or its number, may reach into the picture. `place` gives a world point's position in that.
template <class Place>
bool reaches_picture(const Canvas& canvas, const Measurement& measurement, Place place) {
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const glm::dvec3& point : measurement.points) {
    const glm::dvec2 at = place(point);
    low = {std::min(low.x, at.x), std::min(low.y, at.y)};
    high = {std::max(high.x, at.x), std::max(high.y, at.y)};
  }
  const double margin = kNumberReach * canvas.scale;
  return high.x > -margin && high.y > -margin && low.x < canvas.size().x + margin && low.y < canvas.size().y + margin;
}

/// The indices, in order, of the last kMostDrawn measurements that show.
template <class Shows>
std::vector<std::size_t> last_that_show(const View& view, Shows shows) {
  std::vector<std::size_t> indices;
  for (std::size_t i = view.measurements.size(); i > 0 && indices.size() < kMostDrawn; --i) {
    if (shows(view.measurements[i - 1])) indices.push_back(i - 1);
  }
  std::ranges::reverse(indices);
  return indices;
}

/// Calls `draw(measurement, numbered)` for each, and says in the picture what is left out.
template <class Draw>
void draw_each(const Canvas& canvas, const View& view, const std::vector<std::size_t>& indices, Draw draw) {
  for (std::size_t i = 0; i < indices.size(); ++i)
    draw(view.measurements[indices[i]], indices.size() - i <= kMostNumbered);
  if (indices.size() <= kMostNumbered) return;
  const glm::dvec2 at(canvas.size().x / 2, canvas.size().y - 56 * canvas.scale);
  const std::string drawn = indices.size() < kMostDrawn ? "" : fmt::format("{} drawn, ", kMostDrawn);
  canvas.plate(at, {0.5, 1}, fmt::format("Last {}{} numbered", drawn, kMostNumbered), color::kText);
}

void draw_on_slice(const Canvas& canvas, const View& view, const SlicePlane& plane, const Measurement& measurement,
                   bool numbered) {
  const SliceReach reach = slice_reach(view, plane);
  std::vector<glm::dvec2> at;
  std::size_t on_slice = 0;
  for (const glm::dvec3& point : measurement.points) {
    at.push_back(position_in_picture(plane, point, canvas.size()));
    on_slice += reach.holds(point) ? 1 : 0;
  }
  if (on_slice == 0) return;
  const double opacity = on_slice == at.size() ? 1 : 0.55;
  draw_marks(canvas, at, opacity);
  if (numbered) draw_reading(canvas, view, measurement, at, opacity);
}

/// A measurement shows in 3D only if all its points are in front of the eye.
std::vector<std::size_t> drawn_in_3d(const Canvas& canvas, const View& view, const CameraFrame& camera) {
  return last_that_show(view, [&](const Measurement& measurement) {
    bool in_front = true;
    const bool reaches = reaches_picture(canvas, measurement, [&](glm::dvec3 point) {
      const glm::dvec3 at = camera.project(point, canvas.size());
      in_front &= at.z > 0.02 * camera.target_distance;
      return glm::dvec2(at);
    });
    return reaches && in_front;
  });
}

/// With their depths.
std::vector<glm::dvec3> projected_points(const Canvas& canvas, const CameraFrame& camera,
                                         const Measurement& measurement) {
  std::vector<glm::dvec3> at = measurement.points;
  for (glm::dvec3& point : at) point = camera.project(point, canvas.size());
  return at;
}

}  // namespace

std::vector<std::size_t> drawn_measurements(const Canvas& canvas, const View& view, const SlicePlane& plane) {
  const SliceReach reach = slice_reach(view, plane);
  // This is position_in_picture, with its matrix inverted only once.
  const glm::dmat3 pixels_from_world = glm::inverse(glm::dmat3(plane.x_delta, plane.y_delta, reach.normal));
  const auto place = [&](glm::dvec3 point) {
    return glm::dvec2(pixels_from_world * (point - plane.center)) + canvas.size() / 2.0;
  };
  return last_that_show(view, [&](const Measurement& measurement) {
    return std::ranges::any_of(measurement.points, [&](glm::dvec3 point) { return reach.holds(point); }) &&
           reaches_picture(canvas, measurement, place);
  });
}

void draw_measurement(const Canvas& canvas, const View& view, const SlicePlane& plane, const Measurement& measurement) {
  draw_on_slice(canvas, view, plane, measurement, true);
}

void draw_measurements(const Canvas& canvas, const View& view, const SlicePlane& plane) {
  draw_regions(canvas, view, plane);
  draw_each(canvas, view, drawn_measurements(canvas, view, plane), [&](const Measurement& measurement, bool numbered) {
    draw_on_slice(canvas, view, plane, measurement, numbered);
  });
}

void add_measurements(Strokes& strokes, const Canvas& canvas, const View& view) {
  add_regions(strokes, canvas, view);
  const CameraFrame camera = place_camera(view.camera, view.base());
  for (const std::size_t index : drawn_in_3d(canvas, view, camera)) {
    for_each_mark(projected_points(canvas, camera, view.measurements[index]), 1,
                  [&](glm::dvec3 from, glm::dvec3 to, double width, ImU32 color) {
                    strokes.add(from, to, width * canvas.scale, color);
                  });
  }
}

void label_measurements_in_3d(const Canvas& canvas, const View& view) {
  constexpr double kTraceOpacity = 0.22;
  label_regions_in_3d(canvas, view);
  const CameraFrame camera = place_camera(view.camera, view.base());
  draw_each(canvas, view, drawn_in_3d(canvas, view, camera), [&](const Measurement& measurement, bool numbered) {
    if (!numbered) return;
    const std::vector<glm::dvec3> points = projected_points(canvas, camera, measurement);
    const std::vector<glm::dvec2> at(points.begin(), points.end());
    draw_marks(canvas, at, kTraceOpacity);
    draw_reading(canvas, view, measurement, at, 1);
  });
}

}  // namespace voxloupe
