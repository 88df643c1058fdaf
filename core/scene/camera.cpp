#include "core/scene/camera.hpp"

#include <algorithm>
#include <cmath>

#include "core/scene/sampler.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {
namespace {

constexpr double kTanHalfField = 0.2679491924311227;  // of 15 degrees

}  // namespace

WorldRay CameraFrame::ray(glm::dvec2 position, glm::dvec2 size) const {
  const glm::dvec2 offset = (2.0 * position - size) / size.y * half_height;
  const glm::dvec3 aside = right * offset.x - up * offset.y;
  if (orthographic) return {eye + aside, forward};
  return {eye, glm::normalize(forward * target_distance + aside)};
}

glm::dvec3 CameraFrame::project(glm::dvec3 world, glm::dvec2 size) const {
  const glm::dvec3 from_eye = world - eye;
  const double depth = glm::dot(from_eye, forward);
  const double pixels_per_unit = size.y / (2 * half_height) * (orthographic ? 1 : target_distance / depth);
  return {size / 2.0 + glm::dvec2(glm::dot(from_eye, right), -glm::dot(from_eye, up)) * pixels_per_unit, depth};
}

glm::dvec3 CameraFrame::from_eye(double to_right, double above) const {
  const glm::dvec3 own = direction_of(to_right, above);
  return right * own.x - forward * own.y + up * own.z;
}

glm::dvec3 direction_of(double azimuth, double elevation) {
  const glm::dvec2 angles = glm::radians(glm::dvec2(azimuth, elevation));
  return {std::cos(angles.y) * std::sin(angles.x), std::cos(angles.y) * std::cos(angles.x), std::sin(angles.y)};
}

glm::dvec3 box_center(const Volume& volume) {
  return transform_point(volume.geometry.world_from_texel(), glm::dvec3(volume.layout.dims) / 2.0);
}

double box_diagonal(const Volume& volume) {
  return glm::length(glm::dvec3(volume.layout.dims) * volume.geometry.spacing());
}

CameraFrame place_camera(const Camera& camera, const Volume& volume) {
  const double azimuth = glm::radians(camera.azimuth);
  const glm::dvec3 back = direction_of(camera.azimuth, camera.elevation);
  const glm::dvec3 right(-std::cos(azimuth), std::sin(azimuth), 0);
  const double diagonal = box_diagonal(volume);
  const double distance = camera.distance * diagonal;
  return {.eye = box_center(volume) + camera.pan * diagonal + back * distance,
          .forward = -back,
          .right = right,
          .up = glm::cross(back, right),
          .target_distance = distance,
          .half_height = distance * kTanHalfField,
          .orthographic = camera.orthographic};
}

Camera suited_camera(const Volume& volume) {
  const glm::dmat3 steps(volume.geometry.world_from_voxel);
  glm::dvec3 sides(0);  // each of the box's own, under the axis of the world that it runs most nearly along
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 side = glm::abs(steps[axis]) * double(volume.layout.dims[axis]);
    sides[std::max_element(&side.x, &side.x + 3) - &side.x] = glm::length(side);
  }
  const auto is_thin = [&](int axis) {
    return sides[axis] < 0.4 * std::min(sides[(axis + 1) % 3], sides[(axis + 2) % 3]);
  };
  Camera camera;
  if (is_thin(0) || sides.y > 2.5 * std::max(sides.x, sides.z)) camera.azimuth = 65;
  if (is_thin(2)) camera = {.azimuth = 12, .elevation = 55};
  if (volume.geometry.oriented) {
    if (is_thin(2)) camera.elevation = -camera.elevation;  // from the feet, as an axial slice is seen
    return camera;
  }
  // A slice has x to the right and y downwards, and is thus seen from the side that their cross product leaves.
  const glm::dvec3 away = glm::cross(steps[0], steps[1]);
  if (away.z > 0) camera.elevation = -camera.elevation;
  if (steps[0].x > 0) camera.azimuth = 180 - camera.azimuth;
  return camera;
}

double fitted_distance(const Camera& camera, const Volume& volume, glm::dvec2 size) {
  const CameraFrame frame = place_camera(camera, volume);
  const glm::dvec3 half = glm::dvec3(volume.layout.dims) / 2.0;
  double distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 side = glm::dvec3(cell_corner(corner)) * 2.0 - 1.0;
    const glm::dvec3 offset = transform_vector(volume.geometry.world_from_voxel, side * half);
    const double reach =
        std::max(std::abs(glm::dot(offset, frame.up)), std::abs(glm::dot(offset, frame.right)) * size.y / size.x);
    distance = std::max(distance, reach / kTanHalfField - (camera.orthographic ? 0 : glm::dot(offset, frame.forward)));
  }
  return distance / box_diagonal(volume);
}

}  // namespace voxloupe
