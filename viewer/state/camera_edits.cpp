#include "viewer/state/camera_edits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

/// Leaves room for the handles on the box's sides.
double framed_distance(const Camera& camera, const Volume& volume, glm::dvec2 size) {
  return 1.12 * fitted_distance(camera, volume, size);
}

/// A camera that has been turned keeps its distance, which does not follow its direction.
double framed_distance(const View& view, glm::dvec2 size) {
  const Camera suited = suited_camera(view.base());
  const bool is_unturned = view.camera.azimuth == suited.azimuth && view.camera.elevation == suited.elevation;
  return framed_distance(is_unturned ? suited : Camera{}, view.base(), size);
}

glm::dvec3 pan_to_crop_box(const View& view) {
  const glm::dvec3 from_middle = (view.style.crop_low + view.style.crop_high) / 2.0 - 0.5;
  return transform_vector(world_from_space(view.base(), Space::Normalized), from_middle) / box_diagonal(view.base());
}

/// From the direction that the camera has.
void frame_crop_box(View& view) {
  const Volume& base = view.base();
  const RenderStyle& style = view.style;
  view.camera.pan = pan_to_crop_box(view);
  const glm::dvec3 sides = (style.crop_high - style.crop_low) * glm::dvec3(base.layout.dims) * base.geometry.spacing();
  view.camera.distance = framed_distance(view, view.volume_size) * glm::length(sides) / box_diagonal(base);
}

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
  constexpr double kNearestVoxels = 20;
  const Volume& base = view.base();
  const double nearest = std::min(0.02, kNearestVoxels * base.geometry.smallest_spacing() / box_diagonal(base));
  view.camera.distance = std::clamp(view.camera.distance / factor, nearest, 50.0);
}

void look_from(View& view, int axis, bool positive) {
  const double sign = positive ? 1 : -1;
  Camera camera{.azimuth = positive ? 0.0 : 180.0, .elevation = 0, .orthographic = view.camera.orthographic};
  if (axis == 0) camera.azimuth = 90 * sign;
  if (axis == 2) camera = {positive ? 180.0 : 0.0, 90 * sign, 1, {}, camera.orthographic};  // with +y at the top
  camera.distance = framed_distance(camera, view.base(), view.volume_size);
  view.camera = camera;
}

void frame_camera(View& view, Camera direction) {
  direction.distance = framed_distance(direction, view.base(), view.volume_size);
  direction.orthographic = view.camera.orthographic;
  view.camera = direction;
}

void reset_camera(View& view) { frame_camera(view, suited_camera(view.base())); }

void crop_to_slice(View& view) {
  const Volume& base = view.base();
  const SlicePlane plane = world_plane(view);
  const glm::dvec2 shown =
      glm::dvec2(view.slice_size) * glm::dvec2(glm::length(plane.x_delta), glm::length(plane.y_delta));
  const glm::dvec3 reach = std::min(shown.x, shown.y) / 2 / base.geometry.spacing();
  const glm::dvec3 middle = transform_point(texel_from_space(base, Space::World), plane.center);
  const glm::dvec3 dims = base.layout.dims;
  const glm::dvec3 low = glm::clamp(glm::round(middle - reach), glm::dvec3(0), dims - 1.0);
  view.style.crop_low = low / dims;
  view.style.crop_high = glm::clamp(glm::round(middle + reach), low + 1.0, dims) / dims;
  frame_crop_box(view);
}

void uncrop(View& view) {
  const bool followed = view.camera.pan == pan_to_crop_box(view);
  view.style.crop_low = glm::dvec3(0);
  view.style.crop_high = glm::dvec3(1);
  if (followed) frame_crop_box(view);
}

void resize_volume(View& view, glm::ivec2 size) {
  const glm::ivec2 before = std::exchange(view.volume_size, size);
  if (before == size || view.empty()) return;
  view.camera.distance *= framed_distance(view, size) / framed_distance(view, before);
}

}  // namespace voxloupe
