#include "viewer/state/region_geometry.hpp"

#include <numbers>
#include <numeric>

#include "core/support/grid.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr int kCircleSides = 96;

/// `u` and `v` are two of its radii, square to each other.
std::vector<glm::dvec3> circle_points(glm::dvec3 center, glm::dvec3 u, glm::dvec3 v) {
  std::vector<glm::dvec3> points(kCircleSides);
  for (int i = 0; i < kCircleSides; ++i) {
    const double angle = 2 * std::numbers::pi * i / kCircleSides;
    points[i] = center + u * std::cos(angle) + v * std::sin(angle);
  }
  return points;
}

/// The map that takes the unit cube to a box.
glm::dmat4 box_of_region(const Region& region) {
  glm::dmat4 box(1);
  for (int axis = 0; axis < 3; ++axis) box[axis][axis] = 2 * region.reach[axis];
  box[3] = {region.center - region.reach, 1};
  return box;
}

}  // namespace

std::vector<glm::dvec3> region_section(const Region& region, const SlicePlane& plane) {
  if (region.shape == RegionShape::Box) return cross_section(plane, box_of_region(region));
  const glm::dvec3 normal = plane_normal(plane);
  const double distance = glm::dot(normal, region.center - plane.center);
  if (std::abs(distance) >= region.reach.x) return {};
  const glm::dvec3 u = glm::normalize(plane.x_delta) * std::sqrt(region.reach.x * region.reach.x - distance * distance);
  return circle_points(region.center - normal * distance, u, glm::cross(normal, u));
}

std::vector<Edge> region_edges(const View& view, const Region& region, glm::dvec2 size) {
  if (region.shape == RegionShape::Box) return edges_of(view, box_of_region(region), size);
  const auto radius = [&](int axis) { return glm::dvec3(unit_step(axis % 3)) * region.reach.x; };
  std::vector<Edge> edges;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Edge> ring =
        edges_round(view, circle_points(region.center, radius(axis), radius(axis + 1)), size);
    edges.insert(edges.end(), ring.begin(), ring.end());
  }
  return edges;
}

std::vector<RegionHandle> region_handles(const Region& region, const SlicePlane& plane) {
  const std::vector<glm::dvec3> corners = region_section(region, plane);
  if (corners.empty()) return {};
  std::vector<RegionHandle> handles{
      {std::accumulate(corners.begin(), corners.end(), glm::dvec3(0)) / double(corners.size()), false}};
  // A sphere's are on the diagonals, clear of the crosshair's lines.
  for (int i = 1; region.shape == RegionShape::Sphere && i < 8; i += 2)
    handles.push_back({corners[i * kCircleSides / 8], true});
  for (std::size_t i = 0; region.shape == RegionShape::Box && i < corners.size(); ++i) {
    handles.push_back({corners[i], true});
    handles.push_back({(corners[i] + corners[(i + 1) % corners.size()]) / 2.0, true});
  }
  return handles;
}

Region dragged_region(Region region, const RegionHandle& handle, glm::dvec3 by) {
  if (!handle.resizes || by == glm::dvec3(0)) return {region.shape, region.center + by, region.reach};
  const glm::dvec3 offset = handle.point - region.center;
  if (region.shape == RegionShape::Sphere) return Region::sphere(region.center, glm::length(offset + by));
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(offset[axis]) < region.reach[axis] * (1 - 1e-6)) continue;
    region.center[axis] += by[axis] / 2;
    region.reach[axis] = std::abs(std::copysign(region.reach[axis], offset[axis]) + by[axis] / 2);
  }
  return region;
}

}  // namespace voxloupe
