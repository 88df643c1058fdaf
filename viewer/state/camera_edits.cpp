#include "viewer/state/camera_edits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxloupe {
namespace {

/// Leaves room for the handles on the box's sides.
double framed_distance(const Volume& volume, glm::dvec2 size) { return 1.12 * fitted_distance({}, volume, size); }

}  // namespace

void orbit_camera(View& view, glm::dvec2 degrees) {
  view.camera.azimuth = std::remainder(view.camera.azimuth + degrees.x, 360);
  view.camera.elevation = std::clamp(view.camera.elevation + degrees.y, -90.0, 90.0);
}

void pan_camera(View& view, glm::dvec2 pixels) {
  const CameraFrame frame = place_camera(view.camera, view.base());
  const double diagonals_per_pixel = 2 * frame.half_height / view.volume_size.y / box_diagonal(view.base());
  view.camera.pan -= (frame.right * pixels.x - frame.up * pixels.y) * diagonals_per_pixel;
}

void zoom_camera(View& view, double factor) {
  view.camera.distance = std::clamp(view.camera.distance / factor, 0.02, 50.0);
}

void look_from(View& view, int axis, bool positive) {
  const double sign = positive ? 1 : -1;
  Camera camera{.azimuth = positive ? 0.0 : 180.0, .elevation = 0, .orthographic = view.camera.orthographic};
  if (axis == 0) camera.azimuth = 90 * sign;
  if (axis == 2) camera = {positive ? 180.0 : 0.0, 90 * sign, 1, {}, camera.orthographic};  // with +y at the top
  camera.distance = 1.12 * fitted_distance(camera, view.base(), view.volume_size);
  view.camera = camera;
}

void reset_camera(View& view) {
  view.camera = {.distance = framed_distance(view.base(), view.volume_size), .orthographic = view.camera.orthographic};
}

void resize_volume(View& view, glm::ivec2 size) {
  const glm::ivec2 before = std::exchange(view.volume_size, size);
  if (before == size || view.empty()) return;
  view.camera.distance *= framed_distance(view.base(), size) / framed_distance(view.base(), before);
}

}  // namespace voxloupe
