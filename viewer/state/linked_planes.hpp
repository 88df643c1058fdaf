#pragma once

#include "viewer/state/workspace.hpp"

namespace voxloupe {

// Four up's side slices follow from the view's plane: they are square to it, and cut it along the crosshair's lines.
// All of these need a view with a plane. For a pane that is no side slice, they act on the view's own plane.

constexpr bool is_side_slice(PaneId id) { return id == PaneId::Front || id == PaneId::Side; }

/// Whether a slice is one of Four up's, also while it is maximised.
bool is_linked(const Arrangement& arrangement, PaneId id);

/// In the world. A side slice is kept as upright as it can be.
SlicePlane pane_plane(const View& view, PaneId id);

SliceRequest pane_request(const View& view, PaneId id, glm::ivec2 size, double scale);

/// The world directions in which the other two slices cut a pane's.
std::array<glm::dvec3, 2> crossing_lines(const View& view, PaneId id);

/// Moves the crosshair to a world point on a pane's slice. The view's plane follows by whole voxels.
void place_crosshair(View& view, PaneId id, glm::dvec3 point);

void step_pane(View& view, PaneId id, int voxels);
void pan_pane(View& view, PaneId id, glm::dvec2 pixels);

/// Magnifies all three slices. `fixed` stays where it is in each.
void zoom_panes(View& view, double factor, glm::dvec3 fixed);

/// Turns the other two slices about a pane's plane_normal through the crosshair. Its own picture stays still.
void turn_crossing_lines(View& view, PaneId id, double radians);

}  // namespace voxloupe
