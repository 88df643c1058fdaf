#include "viewer/state/plane_edits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/support/grid.hpp"

namespace voxloupe {
namespace {

// A fitted slice leaves room around it for the letters and the scale bar.
constexpr double kFill = 0.9;

/// Rounding, here and in the floats of a file's header, leaves components such as 7e-8 where there were zeros, which
/// the fields would show.
glm::dvec3 without_dust(glm::dvec3 vector, double scale) {
  return glm::mix(vector, glm::dvec3(0), glm::lessThan(glm::abs(vector), glm::dvec3(scale * 1e-6)));
}

/// The least and the greatest of dot(direction, point) over the box.
std::pair<double, double> box_extent(const Volume& volume, glm::dvec3 direction) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const glm::dvec3& corner : box_corners(volume)) {
    low = std::min(low, glm::dot(direction, corner));
    high = std::max(high, glm::dot(direction, corner));
  }
  return {low, high};
}

/// How far the plane may move each way. One that is outside the volume may only come closer.
std::pair<double, double> travel(const View& view) {
  const SlicePlane plane = world_plane(view);
  const glm::dvec3 normal = plane_normal(plane);
  const auto [low, high] = box_extent(view.base(), normal);
  const double margin = voxel_step(view.base(), normal) / 2;
  const double offset = glm::dot(normal, plane.center);
  return {std::min(0.0, low + margin - offset), std::max(0.0, high - margin - offset)};
}

SlicePlane framed_plane(const View& view, int axis) {
  return fitted_plane(view.base(), Space::World, axis, glm::dvec2(view.slice_size) * kFill, view.neurological);
}

glm::dvec3 nearest_voxel_center(const Volume& volume, glm::dvec3 world) {
  const glm::dmat4& world_from_voxel = volume.geometry.world_from_voxel;
  const glm::dvec3 voxel = glm::floor(transform_point(glm::inverse(world_from_voxel), world) + 0.5 + 1e-9);
  return transform_point(world_from_voxel, glm::clamp(voxel, glm::dvec3(0), glm::dvec3(volume.layout.dims - 1)));
}

/// The standard plane that this one is within 45 degrees of, and has the same way up.
std::optional<int> upright_axis(const View& view, const SlicePlane& plane) {
  const auto is_near = [](glm::dvec3 a, glm::dvec3 b) {
    return glm::dot(glm::normalize(a), glm::normalize(b)) > std::sqrt(0.5);
  };
  for (int axis = 0; axis < 3; ++axis) {
    const SlicePlane standard = framed_plane(view, axis);
    if (is_near(standard.x_delta, plane.x_delta) && is_near(standard.y_delta, plane.y_delta)) return axis;
  }
  return std::nullopt;
}

void straighten_side_slices(View& view) {
  view.crosshair_angle = 0;
  view.turned_from.reset();
  view.side_pan = glm::dvec3(0);
}

}  // namespace

SlicePlane world_plane(const View& view) {
  return transform_plane(world_from_space(view.base(), view.scene.sampler.space), view.plane);
}

SlicePlane stored_plane(const View& view, const SlicePlane& plane) {
  const SlicePlane stored =
      transform_plane(glm::inverse(world_from_space(view.base(), view.scene.sampler.space)), plane);
  const double pixel = glm::length(stored.x_delta);
  return {without_dust(stored.center, pixel), without_dust(stored.x_delta, pixel),
          without_dust(stored.y_delta, glm::length(stored.y_delta))};
}

void set_world_plane(View& view, const SlicePlane& plane) { view.plane = stored_plane(view, plane); }

SlicePlane plane_in_space(const View& view, const SlicePlane& plane, Space space) {
  const Space own = view.scene.sampler.space;
  if (space == own) return plane;
  return transform_plane(glm::inverse(texel_from_space(view.base(), space)) * texel_from_space(view.base(), own),
                         plane);
}

bool has_plane(const View& view) { return !view.empty() && spans_a_plane(view.plane); }

int dominant_axis(glm::dvec3 direction) {
  const glm::dvec3 size = glm::abs(direction);
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

glm::dvec3 plane_normal(const SlicePlane& plane) {
  const glm::dvec3 normal = glm::normalize(glm::cross(plane.x_delta, plane.y_delta));
  return normal[dominant_axis(normal)] < 0 ? -normal : normal;
}

double voxel_step(const Volume& volume, glm::dvec3 normal) {
  return glm::length(normal * glm::dmat3(volume.geometry.world_from_voxel));
}

std::optional<int> aligned_axis(const Volume& volume, const SlicePlane& plane) {
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 normal = plane_normal(fitted_plane(volume, Space::World, axis, {1, 1}));
    if (glm::length(glm::cross(normal, plane_normal(plane))) < 1e-4) return axis;
  }
  return std::nullopt;
}

glm::dvec2 position_in_picture(const SlicePlane& plane, glm::dvec3 point, glm::dvec2 size) {
  const glm::dmat3 steps(plane.x_delta, plane.y_delta, plane_normal(plane));
  return glm::dvec2(glm::inverse(steps) * (point - plane.center)) + size / 2.0;
}

glm::dvec3 nearest_on_plane(const SlicePlane& plane, glm::dvec3 point) {
  const glm::dvec3 normal = plane_normal(plane);
  return point - normal * glm::dot(normal, point - plane.center);
}

SlicePlane plane_through(SlicePlane plane, glm::dvec3 point) {
  const glm::dvec3 normal = plane_normal(plane);
  plane.center += normal * glm::dot(normal, point - plane.center);
  return plane;
}

glm::dvec3 crosshair_on_plane(const View& view) { return nearest_on_plane(world_plane(view), view.crosshair); }

std::array<glm::dvec3, 8> box_corners(const Volume& volume) {
  const glm::dmat4 world_from_box = world_from_space(volume, Space::Normalized);
  std::array<glm::dvec3, 8> corners{};
  for (int i = 0; i < 8; ++i) corners[i] = transform_point(world_from_box, cell_corner(i));
  return corners;
}

std::pair<glm::dvec2, glm::dvec2> box_in_picture(const Volume& volume, const SlicePlane& plane, glm::dvec2 size) {
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const glm::dvec3& corner : box_corners(volume)) {
    const glm::dvec2 position = position_in_picture(plane, corner, size);
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  return {low, high};
}

void pan_plane(View& view, glm::dvec2 pixels) {
  view.plane.center -= pixels.x * view.plane.x_delta + pixels.y * view.plane.y_delta;
}

void zoom_plane(View& view, double factor, glm::dvec3 fixed) {
  const SlicePlane plane = world_plane(view);
  // Past these limits the kernels' floats cannot tell pixels apart, or the volume is a speck.
  const double pixel = glm::length(plane.x_delta);
  const double diagonal = box_diagonal(view.base());
  const double shrink =
      std::clamp(1 / factor, std::min(1.0, diagonal * 1e-6 / pixel), std::max(1.0, diagonal / 16 / pixel));
  set_world_plane(view, {fixed + (plane.center - fixed) * shrink, plane.x_delta * shrink, plane.y_delta * shrink});
}

void push_plane(View& view, double distance) {
  const auto [back, forth] = travel(view);
  SlicePlane plane = world_plane(view);
  plane.center += plane_normal(plane) * std::clamp(distance, back, forth);
  set_world_plane(view, plane);
  view.crosshair = crosshair_on_plane(view);
}

std::pair<int, int> steps_to_ends(const View& view) {
  const auto [back, forth] = travel(view);
  const double step = voxel_step(view.base(), plane_normal(world_plane(view)));
  // Each is limited so that their sum fits an int.
  const auto steps = [&](double distance) { return int(std::fmin(distance / step + 1e-6, 1e9)); };
  return {steps(-back), steps(forth)};
}

void step_plane(View& view, int voxels) {
  const auto [back, forth] = steps_to_ends(view);
  push_plane(view, voxel_step(view.base(), plane_normal(world_plane(view))) * std::clamp(voxels, -back, forth));
}

void turn_plane(View& view, glm::dvec3 axis, double radians) {
  const glm::dvec3 unit = glm::normalize(axis);
  const auto turned = [&](glm::dvec3 vector) {
    const glm::dvec3 along = unit * glm::dot(unit, vector);
    return along + (vector - along) * std::cos(radians) + glm::cross(unit, vector) * std::sin(radians);
  };
  const SlicePlane plane = world_plane(view);
  if (!view.turned_from) view.turned_from = upright_axis(view, plane);
  view.crosshair = crosshair_on_plane(view);
  set_world_plane(
      view, {view.crosshair + turned(plane.center - view.crosshair), turned(plane.x_delta), turned(plane.y_delta)});
}

void align_plane(View& view, int axis) {
  view.crosshair = nearest_voxel_center(view.base(), has_plane(view) ? crosshair_on_plane(view) : view.crosshair);
  set_world_plane(view, plane_through(framed_plane(view, axis), view.crosshair));
  straighten_side_slices(view);
}

void set_neurological(View& view, bool neurological) {
  if (std::exchange(view.neurological, neurological) == neurological || !has_plane(view)) return;
  if (!view.base().geometry.oriented || dominant_axis(world_plane(view).x_delta) != 0) return;
  view.plane.x_delta = 0.0 - view.plane.x_delta;
  view.crosshair_angle = 0 - view.crosshair_angle;
}

void reset_plane(View& view) {
  set_world_plane(view, framed_plane(view, 2));
  straighten_side_slices(view);
  view.crosshair = nearest_voxel_center(view.base(), box_center(view.base()));
}

void resize_slice(View& view, glm::ivec2 size) {
  const glm::ivec2 before = std::exchange(view.slice_size, size);
  if (before == size || !has_plane(view)) return;
  const SlicePlane plane = world_plane(view);
  const auto length = [&](glm::dvec3 delta) {
    const auto [low, high] = box_extent(view.base(), glm::normalize(delta));
    return high - low;
  };
  const glm::dvec2 extent(length(plane.x_delta), length(plane.y_delta));
  const auto fitted_pixel = [&](glm::dvec2 picture) { return std::max(extent.x / picture.x, extent.y / picture.y); };
  const double ratio = fitted_pixel(size) / fitted_pixel(before);
  view.plane.x_delta *= ratio;
  view.plane.y_delta *= ratio;
}

}  // namespace voxloupe
