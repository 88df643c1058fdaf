#include "viewer/state/box_handles.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/grid.hpp"
#include "viewer/state/box_geometry.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

/// Pixels moved for each unit of `velocity`. A motion straight at the eye would make any drag enormous, so it is given
/// a least length, and in the extreme the direction `otherwise`.
glm::dvec2 handle_motion(const Projection& projection, glm::dvec3 world, glm::dvec3 velocity, glm::dvec2 otherwise) {
  const auto moved = [&](glm::dvec3 by) { return projection.at(world + by) - projection.at(world); };
  const double step = projection.camera.target_distance * 1e-6 / glm::length(velocity);
  const glm::dvec2 seen = moved(velocity * step) / step;
  const double sideways = glm::length(moved(projection.camera.right * glm::length(velocity)));
  const glm::dvec2 direction = glm::normalize(glm::length(seen) > 0.1 * sideways ? seen : otherwise);
  return direction * std::max(glm::length(seen), 0.5 * sideways);
}

/// How far a ray goes before it leaves a box.
double exit_distance(const glm::dmat4& box, glm::dvec3 origin, glm::dvec3 direction) {
  const glm::dmat4 box_from_world = glm::inverse(box);
  const glm::dvec3 start = transform_point(box_from_world, origin);
  const glm::dvec3 step = transform_vector(box_from_world, direction);
  double distance = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(step[axis]) < 1e-9 * glm::length(step)) continue;
    distance = std::min(distance, ((step[axis] > 0 ? 1 : 0) - start[axis]) / step[axis]);
  }
  return distance;
}

/// Whether a point of a box's surface is on a side that faces the eye.
bool faces_eye(const CameraFrame& camera, const glm::dmat4& box, glm::dvec3 world) {
  const glm::dmat4 box_from_world = glm::inverse(box);
  const glm::dvec3 point = transform_point(box_from_world, world);
  const glm::dvec3 to_eye =
      transform_vector(box_from_world, camera.orthographic ? -camera.forward : camera.eye - world);
  for (int axis = 0; axis < 3; ++axis) {
    if (to_eye[axis] < 0 ? point[axis] < 1e-6 : point[axis] > 1 - 1e-6) return true;
  }
  return false;
}

/// The edges of the plane's outline that lie on sides which face the eye.
std::vector<Edge> front_outline(const View& view, const Projection& projection) {
  const auto [box, corners] = plane_section(view);
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const glm::dvec3 next = corners[(i + 1) % corners.size()];
    if (faces_eye(projection.camera, box, (corners[i] + next) / 2.0)) projection.add_edge(edges, corners[i], next);
  }
  return edges;
}

double distance_to_edge(const Edge& edge, glm::dvec2 position) {
  const glm::dvec2 start = edge.from;
  const glm::dvec2 along = edge.to - edge.from;
  const double share = glm::dot(position - start, along) / std::max(glm::dot(along, along), 1e-12);
  return glm::distance(position, start + along * std::clamp(share, 0.0, 1.0));
}

PlaneHandle push_handle(const View& view, const Projection& projection, glm::dvec3 world) {
  const glm::dvec3 normal = plane_normal(world_plane(view));
  return {PlaneHandle::Kind::Push, projection.at(world), handle_motion(projection, world, normal, {0, -1}), normal,
          projection.depth(world)};
}

}  // namespace

std::vector<PlaneHandle> plane_handles(const View& view, glm::dvec2 size) {
  const PlaneSection section = plane_section(view);
  const glm::dmat4& box = section.box;
  std::vector<glm::dvec3> corners = section.corners;
  if (corners.empty()) return {};
  const Projection projection(view, size);
  std::vector<PlaneHandle> handles;

  // The corner furthest to the right covers no data. Where a zoom has put that out of sight, a near corner is better
  // than the far one, whose handle would seem to float on the data.
  std::erase_if(corners, [&](glm::dvec3 corner) { return !projection.shows(corner); });
  if (!corners.empty()) {
    const auto merit = [&](glm::dvec3 corner) {
      return std::pair(faces_eye(projection.camera, box, corner), projection.at(corner).x);
    };
    handles.push_back(push_handle(view, projection, std::ranges::max(corners, {}, merit)));
  }

  const SlicePlane plane = world_plane(view);
  const glm::dvec3 normal = plane_normal(plane);
  const glm::dvec3 pivot = crosshair_on_plane(view);
  for (const glm::dvec3& delta : {plane.x_delta, plane.y_delta, -plane.x_delta, -plane.y_delta}) {
    const glm::dvec3 outwards = glm::normalize(delta);
    const double radius = exit_distance(box, pivot, outwards);
    const glm::dvec3 world = pivot + outwards * radius;
    // So short a lever would be too touchy, and the opposite handle does the same.
    if (radius < 0.04 * glm::length(transform_vector(box, glm::dvec3(1))) || !projection.shows(world)) continue;
    const glm::dvec2 inwards = projection.at(pivot) - projection.at(world) + glm::dvec2(0, 1e-9);
    handles.push_back({PlaneHandle::Kind::Tilt, projection.at(world),
                       handle_motion(projection, world, normal * radius, inwards), glm::cross(outwards, normal),
                       projection.depth(world)});
  }
  return handles;
}

std::vector<PlaneHandle> crop_handles(const View& view, glm::dvec2 size) {
  const glm::dmat4 box = crop_box(view);
  const Projection projection(view, size);
  std::vector<PlaneHandle> handles;
  for (int face = 0; face < 6; ++face) {
    const glm::dvec3 outwards = glm::dvec3(unit_step(face / 2)) * (face % 2 == 0 ? -1.0 : 1.0);
    const glm::dvec3 world = transform_point(box, 0.5 + outwards / 2.0);
    if (!projection.shows(world)) continue;
    const glm::dvec2 motion = handle_motion(projection, world, transform_vector(whole_box(view), outwards), {0, -1});
    handles.push_back({PlaneHandle::Kind::Crop, projection.at(world), motion, outwards, projection.depth(world)});
  }
  return handles;
}

std::optional<PlaneHandle> handle_at(const View& view, glm::dvec2 size, glm::dvec2 position, double reach,
                                     bool with_crop) {
  // A face's middle may lie on the plane's outline, and then covers the handle there.
  std::vector<PlaneHandle> handles = with_crop ? crop_handles(view, size) : std::vector<PlaneHandle>();
  const std::size_t faces = handles.size();
  for (const PlaneHandle& handle : plane_handles(view, size)) {
    const auto covers = [&](const PlaneHandle& face) {
      return glm::distance(face.position, handle.position) < reach / 2;
    };
    if (std::none_of(handles.begin(), handles.begin() + std::ptrdiff_t(faces), covers)) handles.push_back(handle);
  }
  const auto distance = [&](const PlaneHandle& handle) { return glm::distance(handle.position, position); };
  const auto nearest = std::ranges::min_element(handles, {}, distance);
  if (nearest != handles.end() && distance(*nearest) <= reach) return *nearest;

  const Projection projection(view, size);
  const CameraFrame& camera = projection.camera;
  for (const Edge& edge : front_outline(view, projection)) {
    if (distance_to_edge(edge, position) > reach / 3) continue;
    // The speed is that at the point looked at, which unlike the outline's corners is never behind the eye.
    PlaneHandle handle = push_handle(view, projection, camera.eye + camera.forward * camera.target_distance);
    handle.position = position;
    return handle;
  }
  return std::nullopt;
}

void drag_handle(View& view, const PlaneHandle& handle, glm::dvec2 pixels) {
  const double amount = glm::dot(pixels, handle.motion) / glm::dot(handle.motion, handle.motion);
  if (handle.kind == PlaneHandle::Kind::Push) {
    push_plane(view, amount);
  } else if (handle.kind == PlaneHandle::Kind::Tilt) {
    turn_plane(view, handle.axis, amount);
  } else {
    const int axis = dominant_axis(handle.axis);
    const double size = view.base().layout.dims[axis];
    double& low = view.style.crop_low[axis];
    double& high = view.style.crop_high[axis];
    if (handle.axis[axis] < 0) low = std::max(std::min(std::round((low - amount) * size), high * size - 1), 0.0) / size;
    if (handle.axis[axis] > 0)
      high = std::min(std::max(std::round((high + amount) * size), low * size + 1), size) / size;
  }
}

}  // namespace voxloupe
