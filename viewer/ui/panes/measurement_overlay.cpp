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

void draw_measured(const Canvas& canvas, const View& view, const Measurement& measurement,
                   const std::vector<glm::dvec2>& at, double opacity) {
  const ImU32 shade = faded(color::kAccent, opacity);
  const ImU32 rim = faded(color::kCanvas, 0.6 * opacity);
  for (std::size_t i = 1; i < at.size(); ++i) canvas.line(at[i - 1], at[i], rim, 3.5);
  for (std::size_t i = 1; i < at.size(); ++i) canvas.line(at[i - 1], at[i], shade, 1.5);
  for (const glm::dvec2 point : at) {
    canvas.disc(point, 4.5, rim);
    canvas.disc(point, 3, shade);
  }
  if (at.size() == 3) draw_arc(canvas, at, shade);
  if (at.size() > 1) draw_measured_text(canvas, at, measurement_text(view.base().geometry, measurement), shade);
}

}  // namespace

void draw_measurement(const Canvas& canvas, const View& view, const SlicePlane& plane, const Measurement& measurement) {
  std::vector<glm::dvec2> at;
  std::size_t on_slice = 0;
  for (const glm::dvec3& point : measurement.points) {
    at.push_back(position_in_picture(plane, point, canvas.size()));
    on_slice += lies_on_slice(view, plane, point) ? 1 : 0;
  }
  if (on_slice > 0) draw_measured(canvas, view, measurement, at, on_slice == at.size() ? 1 : 0.55);
}

void draw_measurements(const Canvas& canvas, const View& view, const SlicePlane& plane) {
  for (const Measurement& measurement : view.measurements) draw_measurement(canvas, view, plane, measurement);
}

void draw_measurements_in_3d(const Canvas& canvas, const View& view) {
  const CameraFrame camera = place_camera(view.camera, view.base());
  for (const Measurement& measurement : view.measurements) {
    std::vector<glm::dvec2> at;
    for (const glm::dvec3& point : measurement.points) {
      const glm::dvec3 seen = camera.project(point, canvas.size());
      if (seen.z > 0.02 * camera.target_distance) at.emplace_back(seen);
    }
    if (at.size() == measurement.points.size()) draw_measured(canvas, view, measurement, at, 1);
  }
}

}  // namespace voxloupe
