#pragma once

#include <span>
#include <string>

#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// Such as "12.4 mm" or "38.2°".
std::string measurement_text(const Geometry& geometry, const Measurement& measurement);

/// The world points that lie on a slice: those within half a voxel of a world plane, or inside its slab.
struct SliceReach {
  glm::dvec3 center, normal;
  double distance;

  bool holds(glm::dvec3 point) const { return std::abs(glm::dot(normal, point - center)) <= distance; }
};
SliceReach slice_reach(const View& view, const SlicePlane& plane);

/// Takes up a tool, and drops the points that were placed with the one before.
void choose_tool(Workspace& workspace, Tool tool);

/// Places the tool's next point. The last one makes a measurement, and puts the tool down.
void place_point(Workspace& workspace, glm::dvec3 point);

/// Null where there is none.
const Measurement* latest_ruler(const View& view);

/// One layer's or one channel's values at the profile's points; NaN outside it.
struct ProfileColumn {
  std::string name;
  std::vector<double> values;
};

struct ProfileQuery {
  Layer layer;
  Filter filter;
  std::vector<glm::dvec3> points;

  bool operator==(const ProfileQuery&) const = default;
};

/// It leaves out how the layer looks, so that a change of contrast asks for nothing anew.
ProfileQuery profile_query(const View& view, const Layer& layer, const Measurement& ruler);

struct Profile {
  std::vector<glm::dvec3> points;
  std::vector<ProfileColumn> columns;
};

/// A heading, and then each point's distance, world position and values.
std::string profile_csv(const Geometry& geometry, std::span<const glm::dvec3> points,
                        std::span<const ProfileColumn> columns);

}  // namespace voxloupe
