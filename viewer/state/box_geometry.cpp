#include "viewer/state/box_geometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/grid.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

template <class Visit>
void for_each_box_edge(const glm::dmat4& box, Visit visit) {
  for (int corner = 0; corner < 8; ++corner) {
    for (const int bit : {1, 2, 4}) {
      if ((corner & bit) == 0)
        visit(transform_point(box, cell_corner(corner)), transform_point(box, cell_corner(corner | bit)));
    }
  }
}

}  // namespace

void Projection::add_edge(std::vector<Edge>& edges, glm::dvec3 from, glm::dvec3 to) const {
  if (depth(from) <= near() && depth(to) <= near()) return;
  if (depth(from) < near() || depth(to) < near()) {
    const glm::dvec3 cut = glm::mix(from, to, (near() - depth(from)) / (depth(to) - depth(from)));
    (depth(from) < near() ? from : to) = cut;
  }
  edges.push_back({camera.project(from, size), camera.project(to, size)});
}

glm::dmat4 whole_box(const View& view) { return world_from_space(view.base(), Space::Normalized); }

glm::dmat4 crop_box(const View& view) {
  glm::dmat4 box = whole_box(view);
  box[3] = box * glm::dvec4(view.style.crop_low, 1);
  for (int axis = 0; axis < 3; ++axis)
    box[axis] *= std::max(view.style.crop_high[axis] - view.style.crop_low[axis], 1e-9);
  return box;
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

PlaneSection plane_section(const View& view) {
  const auto section_of = [&](const glm::dmat4& box) {
    return PlaneSection{box, has_plane(view) ? cross_section(world_plane(view), box) : std::vector<glm::dvec3>()};
  };
  const PlaneSection cropped = section_of(crop_box(view));
  return cropped.corners.empty() ? section_of(whole_box(view)) : cropped;
}

std::vector<Edge> edges_of(const View& view, const glm::dmat4& box, glm::dvec2 size) {
  const Projection projection(view, size);
  std::vector<Edge> edges;
  for_each_box_edge(box, [&](glm::dvec3 from, glm::dvec3 to) { projection.add_edge(edges, from, to); });
  return edges;
}

std::vector<Edge> edges_round(const View& view, const std::vector<glm::dvec3>& points, glm::dvec2 size) {
  const Projection projection(view, size);
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < points.size(); ++i)
    projection.add_edge(edges, points[i], points[(i + 1) % points.size()]);
  return edges;
}

std::vector<Edge> box_edges(const View& view, glm::dvec2 size) { return edges_of(view, whole_box(view), size); }

std::vector<Edge> crop_edges(const View& view, glm::dvec2 size) {
  return view.style.cropped() ? edges_of(view, crop_box(view), size) : std::vector<Edge>();
}

std::vector<Edge> plane_outline(const View& view, glm::dvec2 size) {
  return edges_round(view, plane_section(view).corners, size);
}

}  // namespace voxloupe
