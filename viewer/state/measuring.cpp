#include "viewer/state/measuring.hpp"

#include <fmt/core.h>

#include <cmath>

#include "viewer/state/captions.hpp"
#include "viewer/state/csv.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr double kMostProfileSteps = 4096;

/// A ruler's length in world units, or an angle in degrees.
double measured_value(const Measurement& measurement) {
  const std::vector<glm::dvec3>& points = measurement.points;
  if (measurement.is_ruler()) return glm::distance(points[0], points[1]);
  const glm::dvec3 first = points[0] - points[1];
  const glm::dvec3 second = points[2] - points[1];
  return glm::degrees(std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second)));
}

/// Evenly spaced from one end of a ruler to the other, about two to a voxel.
std::vector<glm::dvec3> profile_points(const Volume& volume, const Measurement& ruler) {
  const glm::dvec3 span = ruler.points[1] - ruler.points[0];
  const double voxels = glm::length(transform_vector(texel_from_space(volume, Space::World), span));
  const int steps = int(std::clamp(std::ceil(2 * voxels), 16.0, kMostProfileSteps));
  std::vector<glm::dvec3> points;
  points.reserve(steps + 1);
  for (int i = 0; i <= steps; ++i) points.push_back(ruler.points[0] + span * (double(i) / steps));
  return points;
}

}  // namespace

std::string measurement_text(const Geometry& geometry, const Measurement& measurement) {
  const double value = measured_value(measurement);
  if (!measurement.is_ruler()) return fmt::format("{:.1f}°", value);
  return fmt::format("{:.{}f} {}", value, position_decimals(geometry), length_unit(geometry));
}

SliceReach slice_reach(const View& view, const SlicePlane& plane) {
  const glm::dvec3 normal = plane_normal(plane);
  return {plane.center, normal, std::max(voxel_step(view.base(), normal), view.slab.thickness) / 2};
}

void choose_tool(Workspace& workspace, Tool tool) {
  workspace.tool = tool;
  workspace.placed_points.clear();
}

void place_point(Workspace& workspace, glm::dvec3 point) {
  std::vector<glm::dvec3>& placed = workspace.placed_points;
  if (!placed.empty() && placed.back() == point) return;
  placed.push_back(point);
  if (placed.size() < (workspace.tool == Tool::Ruler ? 2U : 3U)) return;
  workspace.view.measurements.edit().push_back({placed});
  choose_tool(workspace, Tool::Crosshair);
}

const Measurement* latest_ruler(const View& view) {
  const Measurement* latest = nullptr;
  for (const Measurement& measurement : view.measurements) {
    if (measurement.is_ruler()) latest = &measurement;
  }
  return latest;
}

ProfileQuery profile_query(const View& view, const Layer& layer, const Measurement& ruler) {
  return {{layer.volume, layer.frame, layer.channels, layer.style},
          view.scene.sampler.filter,
          profile_points(layer.volume, ruler)};
}

std::string profile_csv(const Geometry& geometry, std::span<const glm::dvec3> points,
                        std::span<const ProfileColumn> columns) {
  std::string csv = csv_quoted(fmt::format("distance ({})", length_unit(geometry))) + ",x,y,z";
  for (const ProfileColumn& column : columns) csv += "," + csv_quoted(column.name);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const glm::dvec3 point = points[i];
    csv += fmt::format("\n{:.9g},{:.9g},{:.9g},{:.9g}", glm::distance(point, points[0]), point.x, point.y, point.z);
    for (const ProfileColumn& column : columns) {
      const double value = column.values[i];
      csv += value == std::floor(value) ? fmt::format(",{}", value) : fmt::format(",{:.9g}", value);
    }
  }
  return csv + "\n";
}

}  // namespace voxloupe
