#include "viewer/state/linked_planes.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/state/pictures.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

/// The crosshair's lines in a world plane. The front slice holds the first, and the side slice the second.
std::array<glm::dvec3, 2> lines_in_plane(const SlicePlane& plane, double degrees) {
  const glm::dvec3 right = glm::normalize(plane.x_delta);
  const glm::dvec3 down = glm::normalize(plane.y_delta - right * glm::dot(right, plane.y_delta));
  const double angle = glm::radians(degrees);
  return {right * std::cos(angle) + down * std::sin(angle), down * std::cos(angle) - right * std::sin(angle)};
}

using StandardPlanes = std::array<SlicePlane, 3>;

const SlicePlane& nearest_standard(const StandardPlanes& planes, glm::dvec3 normal) {
  return *std::ranges::max_element(
      planes, {}, [&](const SlicePlane& plane) { return std::abs(glm::dot(plane_normal(plane), normal)); });
}

/// Side slices have the scale of the view's plane, unless that would not fit them as it fits the plane.
double side_pixel(const StandardPlanes& planes, const SlicePlane& own) {
  double largest = 0;
  for (const SlicePlane& plane : planes) largest = std::max(largest, glm::length(plane.x_delta));
  return glm::length(own.x_delta) * largest / glm::length(nearest_standard(planes, plane_normal(own)).x_delta);
}

}  // namespace

bool is_linked(const Arrangement& arrangement, PaneId id) {
  const bool maximized = arrangement.layout == Layout::Single;
  return is_side_slice(id) || (maximized ? arrangement.previous : arrangement.layout) == Layout::FourUp;
}

SlicePlane pane_plane(const View& view, PaneId id) {
  const SlicePlane own = world_plane(view);
  if (!is_side_slice(id)) return own;
  StandardPlanes standards;
  for (int axis = 0; axis < 3; ++axis)
    standards[axis] = fitted_plane(view.base(), Space::World, axis, view.slice_size, view.neurological);

  // The standard is that of the plane and its lines before they were turned, so that turning never mirrors the picture.
  const int line = id == PaneId::Front ? 1 : 0;
  const SlicePlane& home = view.turned_from ? standards[*view.turned_from] : own;
  const glm::dvec3 unturned = lines_in_plane(home, 0)[line];
  const SlicePlane& standard = nearest_standard(standards, unturned);
  const double side = glm::dot(glm::cross(standard.x_delta, standard.y_delta), unturned) > 0 ? 1 : -1;
  const glm::dvec3 normal = lines_in_plane(own, view.crosshair_angle)[line];
  const glm::dvec3 facing = side * normal;
  // The slice swings about the plane's normal, and the side of the picture that runs along that stays. Once a tilt has
  // passed a right angle, that side has come round too.
  const auto along = [&](glm::dvec3 edge) { return std::abs(glm::dot(edge, plane_normal(home))); };
  const double way = glm::dot(lines_in_plane(own, 0)[line], unturned) < 0 ? -1 : 1;
  const glm::dvec3 leaning = normal + 1e-9 * way * unturned;  // so that just at a right angle there is a direction
  const glm::dvec3 down = way * glm::normalize(along(standard.x_delta) > along(standard.y_delta)
                                                   ? glm::cross(side * leaning, standard.x_delta)
                                                   : glm::cross(leaning, glm::cross(standard.y_delta, leaning)));
  const glm::dvec3 right = glm::cross(down, facing);

  const glm::dvec3 middle = box_center(view.base()) + view.side_pan;
  const double pixel = side_pixel(standards, own);
  return {middle + normal * glm::dot(normal, crosshair_on_plane(view) - middle), right * pixel, down * pixel};
}

SliceRequest pane_request(const View& view, PaneId id, glm::ivec2 size, double scale) {
  SliceRequest request = slice_request(view, view.scene.sampler, size, scale);
  if (is_side_slice(id)) request.plane = stored_plane(view, pane_plane(view, id));
  return request;
}

std::array<glm::dvec3, 2> crossing_lines(const View& view, PaneId id) {
  const std::array<glm::dvec3, 2> lines = lines_in_plane(world_plane(view), view.crosshair_angle);
  if (!is_side_slice(id)) return lines;
  return {lines[id == PaneId::Front ? 0 : 1], plane_normal(world_plane(view))};
}

void place_crosshair(View& view, PaneId id, glm::dvec3 point) {
  view.crosshair = point;
  if (!is_side_slice(id)) return;
  const SlicePlane own = world_plane(view);
  const glm::dvec3 normal = plane_normal(own);
  const double voxels = glm::dot(normal, point - own.center) / voxel_step(view.base(), normal);
  step_plane(view, int(std::clamp(std::round(voxels), -1e9, 1e9)));
}

void step_pane(View& view, PaneId id, int voxels) {
  if (!is_side_slice(id)) return step_plane(view, voxels);
  View side = view;
  set_world_plane(side, pane_plane(view, id));
  side.crosshair = crosshair_on_plane(view);
  step_plane(side, voxels);
  view.crosshair = side.crosshair;
}

void pan_pane(View& view, PaneId id, glm::dvec2 pixels) {
  if (!is_side_slice(id)) return pan_plane(view, pixels);
  const SlicePlane plane = pane_plane(view, id);
  view.side_pan -= pixels.x * plane.x_delta + pixels.y * plane.y_delta;
}

void zoom_panes(View& view, double factor, glm::dvec3 fixed) {
  const SlicePlane before = world_plane(view);
  zoom_plane(view, factor, nearest_on_plane(before, fixed));
  const double shrink = glm::length(world_plane(view).x_delta) / glm::length(before.x_delta);
  view.side_pan = glm::mix(fixed - box_center(view.base()), view.side_pan, shrink);
}

void turn_crossing_lines(View& view, PaneId id, double radians) {
  const SlicePlane plane = pane_plane(view, id);
  const glm::dvec3 normal = plane_normal(plane);
  if (is_side_slice(id)) return turn_plane(view, normal, radians);
  const double sense = glm::dot(normal, glm::cross(plane.x_delta, plane.y_delta)) > 0 ? 1 : -1;
  view.crosshair_angle = std::remainder(view.crosshair_angle + sense * glm::degrees(radians), 360);
}

}  // namespace voxloupe
