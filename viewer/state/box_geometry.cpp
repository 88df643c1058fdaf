#include "viewer/state/box_geometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/grid.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

// A box is the map that takes the unit cube to it.

glm::dmat4 whole_box(const View& view) { return world_from_space(view.base(), Space::Normalized); }

glm::dmat4 crop_box(const View& view) {
  glm::dmat4 box = whole_box(view);
  box[3] = box * glm::dvec4(view.style.crop_low, 1);
  for (int axis = 0; axis < 3; ++axis)
    box[axis] *= std::max(view.style.crop_high[axis] - view.style.crop_low[axis], 1e-9);
  return box;
}

class Projection {
 public:
  Projection(const View& view, const glm::dmat4& box, glm::dvec2 size)
      : camera_(place_camera(view.camera, view.base())), box_from_world_(glm::inverse(box)), size_(size) {}

  glm::dvec2 at(glm::dvec3 world) const { return camera_.project(world, size_); }
  double depth(glm::dvec3 world) const { return glm::dot(world - camera_.eye, camera_.forward); }
  glm::dvec3 target() const { return camera_.eye + camera_.forward * camera_.target_distance; }

  bool shows(glm::dvec3 world) const {
    return depth(world) > near() && at(world) == glm::clamp(at(world), glm::dvec2(0), size_);
  }

  /// Adds the part of a line that is in front of the eye.
  void add_edge(std::vector<Edge>& edges, glm::dvec3 from, glm::dvec3 to) const {
    if (depth(from) <= near() && depth(to) <= near()) return;
    if (depth(from) < near() || depth(to) < near()) {
      const glm::dvec3 cut = glm::mix(from, to, (near() - depth(from)) / (depth(to) - depth(from)));
      (depth(from) < near() ? from : to) = cut;
    }
    edges.push_back({camera_.project(from, size_), camera_.project(to, size_)});
  }

  /// Pixels moved for each unit of `velocity`. A motion straight at the eye would make any drag enormous, so it is
  /// given a least length, and in the extreme the direction `otherwise`.
  glm::dvec2 motion(glm::dvec3 world, glm::dvec3 velocity, glm::dvec2 otherwise) const {
    const double step = camera_.target_distance * 1e-6 / glm::length(velocity);
    const glm::dvec2 seen = (at(world + velocity * step) - at(world)) / step;
    const double sideways = glm::length(at(world + camera_.right * glm::length(velocity)) - at(world));
    const glm::dvec2 direction = glm::normalize(glm::length(seen) > 0.1 * sideways ? seen : otherwise);
    return direction * std::max(glm::length(seen), 0.5 * sideways);
  }

  /// How far a ray goes before it leaves the box.
  double exit_distance(glm::dvec3 origin, glm::dvec3 direction) const {
    const glm::dvec3 start = transform_point(box_from_world_, origin);
    const glm::dvec3 step = transform_vector(box_from_world_, direction);
    double distance = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(step[axis]) < 1e-9 * glm::length(step)) continue;
      distance = std::min(distance, ((step[axis] > 0 ? 1 : 0) - start[axis]) / step[axis]);
    }
    return distance;
  }

  /// Whether a point of the box's surface is on a side that faces the eye.
  bool faces_eye(glm::dvec3 world) const {
    const glm::dvec3 point = transform_point(box_from_world_, world);
    const glm::dvec3 to_eye =
        transform_vector(box_from_world_, camera_.orthographic ? -camera_.forward : camera_.eye - world);
    for (int axis = 0; axis < 3; ++axis) {
      if (to_eye[axis] < 0 ? point[axis] < 1e-6 : point[axis] > 1 - 1e-6) return true;
    }
    return false;
  }

 private:
  double near() const { return camera_.target_distance * 0.02; }

  CameraFrame camera_;
  glm::dmat4 box_from_world_;
  glm::dvec2 size_;
};

template <class Visit>
void for_each_box_edge(const glm::dmat4& box, Visit visit) {
  for (int corner = 0; corner < 8; ++corner) {
    for (const int bit : {1, 2, 4}) {
      if ((corner & bit) == 0)
        visit(transform_point(box, cell_corner(corner)), transform_point(box, cell_corner(corner | bit)));
    }
  }
}

/// The corners of the plane's cut through the box, in order round it.
std::vector<glm::dvec3> plane_polygon(const View& view, const glm::dmat4& box) {
  return has_plane(view) ? cross_section(world_plane(view), box) : std::vector<glm::dvec3>();
}

/// The plane's outline and handles are on what is drawn, unless the plane has left that.
glm::dmat4 handled_box(const View& view) {
  return plane_polygon(view, crop_box(view)).empty() ? whole_box(view) : crop_box(view);
}

enum class Sides { All, FacingEye };

std::vector<Edge> outline_on(const View& view, glm::dvec2 size, Sides sides) {
  const glm::dmat4 box = handled_box(view);
  const Projection projection(view, box, size);
  const std::vector<glm::dvec3> points = plane_polygon(view, box);
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const glm::dvec3 next = points[(i + 1) % points.size()];
    if (sides == Sides::All || projection.faces_eye((points[i] + next) / 2.0))
      projection.add_edge(edges, points[i], next);
  }
  return edges;
}

PlaneHandle push_handle(const View& view, const Projection& projection, glm::dvec3 world) {
  const glm::dvec3 normal = plane_normal(world_plane(view));
  return {PlaneHandle::Kind::Push, projection.at(world), projection.motion(world, normal, {0, -1}), normal,
          projection.depth(world)};
}

}  // namespace

double Edge::distance_to(glm::dvec2 position) const {
  const glm::dvec2 start = from;
  const glm::dvec2 along = to - from;
  const double share = glm::dot(position - start, along) / std::max(glm::dot(along, along), 1e-12);
  return glm::distance(position, start + along * std::clamp(share, 0.0, 1.0));
}

std::vector<glm::dvec3> cross_section(const SlicePlane& plane, const glm::dmat4& box) {
  const glm::dvec3 normal = plane_normal(plane);
  std::vector<glm::dvec3> points;
  glm::dvec3 sum(0);
  for_each_box_edge(box, [&](glm::dvec3 from, glm::dvec3 to) {
    const double first = glm::dot(normal, from - plane.center);
    const double second = glm::dot(normal, to - plane.center);
    if ((first < 0) != (second < 0)) sum += points.emplace_back(glm::mix(from, to, first / (first - second)));
  });
  const glm::dvec3 across = glm::cross(normal, plane.x_delta);
  std::ranges::sort(points, {}, [&, middle = sum / double(points.size())](glm::dvec3 point) {
    return std::atan2(glm::dot(point - middle, across), glm::dot(point - middle, plane.x_delta));
  });
  return points;
}

std::vector<Edge> edges_of(const View& view, const glm::dmat4& box, glm::dvec2 size) {
  const Projection projection(view, box, size);
  std::vector<Edge> edges;
  for_each_box_edge(box, [&](glm::dvec3 from, glm::dvec3 to) { projection.add_edge(edges, from, to); });
  return edges;
}

std::vector<Edge> edges_round(const View& view, const std::vector<glm::dvec3>& points, glm::dvec2 size) {
  const Projection projection(view, whole_box(view), size);
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < points.size(); ++i)
    projection.add_edge(edges, points[i], points[(i + 1) % points.size()]);
  return edges;
}

std::vector<Edge> box_edges(const View& view, glm::dvec2 size) { return edges_of(view, whole_box(view), size); }

std::vector<Edge> crop_edges(const View& view, glm::dvec2 size) {
  return view.style.cropped() ? edges_of(view, crop_box(view), size) : std::vector<Edge>();
}

std::vector<Edge> plane_outline(const View& view, glm::dvec2 size) { return outline_on(view, size, Sides::All); }

std::vector<PlaneHandle> plane_handles(const View& view, glm::dvec2 size) {
  const glm::dmat4 box = handled_box(view);
  std::vector<glm::dvec3> corners = plane_polygon(view, box);
  if (corners.empty()) return {};
  const Projection projection(view, box, size);
  std::vector<PlaneHandle> handles;

  // The corner furthest to the right covers no data. Where a zoom has put that out of sight, a near corner is better
  // than the far one, whose handle would seem to float on the data.
  std::erase_if(corners, [&](glm::dvec3 corner) { return !projection.shows(corner); });
  if (!corners.empty()) {
    const auto merit = [&](glm::dvec3 corner) {
      return std::pair(projection.faces_eye(corner), projection.at(corner).x);
    };
    handles.push_back(push_handle(view, projection, std::ranges::max(corners, {}, merit)));
  }

  const SlicePlane plane = world_plane(view);
  const glm::dvec3 normal = plane_normal(plane);
  const glm::dvec3 pivot = crosshair_on_plane(view);
  for (const glm::dvec3& delta : {plane.x_delta, plane.y_delta, -plane.x_delta, -plane.y_delta}) {
    const glm::dvec3 outwards = glm::normalize(delta);
    const double radius = projection.exit_distance(pivot, outwards);
    const glm::dvec3 world = pivot + outwards * radius;
    // So short a lever would be too touchy, and the opposite handle does the same.
    if (radius < 0.04 * glm::length(transform_vector(box, glm::dvec3(1))) || !projection.shows(world)) continue;
    const glm::dvec2 inwards = projection.at(pivot) - projection.at(world) + glm::dvec2(0, 1e-9);
    handles.push_back({PlaneHandle::Kind::Tilt, projection.at(world),
                       projection.motion(world, normal * radius, inwards), glm::cross(outwards, normal),
                       projection.depth(world)});
  }
  return handles;
}

std::vector<PlaneHandle> crop_handles(const View& view, glm::dvec2 size) {
  const glm::dmat4 box = crop_box(view);
  const Projection projection(view, box, size);
  std::vector<PlaneHandle> handles;
  for (int face = 0; face < 6; ++face) {
    const glm::dvec3 outwards = glm::dvec3(unit_step(face / 2)) * (face % 2 == 0 ? -1.0 : 1.0);
    const glm::dvec3 world = transform_point(box, 0.5 + outwards / 2.0);
    if (!projection.shows(world)) continue;
    const glm::dvec2 motion = projection.motion(world, transform_vector(whole_box(view), outwards), {0, -1});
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

  for (const Edge& edge : outline_on(view, size, Sides::FacingEye)) {
    if (edge.distance_to(position) > reach / 3) continue;
    const Projection projection(view, whole_box(view), size);
    // The speed is that at the point looked at, which unlike the outline's corners is never behind the eye.
    PlaneHandle handle = push_handle(view, projection, projection.target());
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
