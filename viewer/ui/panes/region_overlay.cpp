#include <numbers>

#include "viewer/state/plane_edits.hpp"
#include "viewer/state/tallies.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {
namespace {

using RegionOutline = std::vector<glm::dvec3>;

RegionOutline circle_in(const SlicePlane& plane, glm::dvec3 center, double radius, int sides) {
  const glm::dvec3 u = glm::normalize(plane.x_delta);
  const glm::dvec3 v = glm::cross(plane_normal(plane), u);
  RegionOutline outline(sides);
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    outline[i] = center + radius * (u * std::cos(angle) + v * std::sin(angle));
  }
  return outline;
}

/// The part of a convex polygon where `sign` times a coordinate is at most `limit`.
RegionOutline cut_outline(const RegionOutline& outline, int axis, double sign, double limit) {
  RegionOutline kept;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec3 from = outline[i], to = outline[(i + 1) % outline.size()];
    const double a = sign * from[axis] - limit, b = sign * to[axis] - limit;
    if (a <= 0) kept.push_back(from);
    if ((a <= 0) != (b <= 0)) kept.push_back(glm::mix(from, to, a / (a - b)));
  }
  return kept;
}

/// Empty where the plane misses the region.
RegionOutline section_of(const Region& region, const SlicePlane& plane) {
  const double distance = glm::dot(plane_normal(plane), region.center - plane.center);
  const glm::dvec3 foot = region.center - plane_normal(plane) * distance;
  if (region.shape == RegionShape::Sphere) {
    const double squared = region.reach.x * region.reach.x - distance * distance;
    return squared > 0 ? circle_in(plane, foot, std::sqrt(squared), 96) : RegionOutline();
  }
  RegionOutline outline = circle_in(plane, foot, 2 * glm::length(region.reach), 4);
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {-1, 1})
      outline = cut_outline(outline, axis, sign, sign * region.center[axis] + region.reach[axis]);
  }
  return outline;
}

}  // namespace

void draw_regions(const Canvas& canvas, const View& view, const SlicePlane& plane) {
  for (std::size_t index = 0; index < view.regions.size(); ++index) {
    std::vector<glm::dvec2> corners;
    for (const glm::dvec3 point : section_of(view.regions[index], plane))
      corners.push_back(position_in_picture(plane, point, canvas.size()));
    if (corners.empty()) continue;
    glm::dvec2 low = corners.front(), high = low;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      canvas.line(corners[i], corners[(i + 1) % corners.size()], color::kAccent, 1.5);
      low = glm::min(low, corners[i]);
      high = glm::max(high, corners[i]);
    }
    canvas.text({(low.x + high.x) / 2, low.y - 3 * canvas.scale}, {0.5, 1}, region_name(view.regions[index], index),
                color::kAccent);
  }
}

}  // namespace voxloupe
