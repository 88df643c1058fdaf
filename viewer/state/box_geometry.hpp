#pragma once

#include <optional>

#include "viewer/state/view.hpp"

namespace voxloupe {

// The lines and handles of a 3D picture of `size`, in its pixels.

struct Edge {
  glm::dvec3 from, to;  // as CameraFrame::project gives them, with the depth in z

  double distance_to(glm::dvec2 position) const;
};

/// Of a box, which is the map that takes the unit cube to it in the world.
std::vector<Edge> edges_of(const View& view, const glm::dmat4& box, glm::dvec2 size);
/// Of a closed line through world points.
std::vector<Edge> edges_round(const View& view, const std::vector<glm::dvec3>& points, glm::dvec2 size);
/// The corners, in order, of where a world plane cuts a box.
std::vector<glm::dvec3> cross_section(const SlicePlane& plane, const glm::dmat4& box);

std::vector<Edge> box_edges(const View& view, glm::dvec2 size);

/// Empty where nothing is cropped.
std::vector<Edge> crop_edges(const View& view, glm::dvec2 size);

/// Where the plane meets the sides of the crop box, or else of the whole box, in order; empty where it misses the box,
/// or is invalid.
std::vector<Edge> plane_outline(const View& view, glm::dvec2 size);

struct PlaneHandle {
  enum class Kind { Push, Tilt, Crop };

  Kind kind;
  glm::dvec2 position;
  glm::dvec2 motion;  // how far the handle moves for each world unit pushed, radian tilted or whole box cropped
  glm::dvec3 axis;    // of a tilt, in the world; or the way that a face of the crop box looks, along the box's own axes
  double depth;
};

/// A handle to push at one corner of the outline, and one to tilt on each of its sides, where they are in the picture.
std::vector<PlaneHandle> plane_handles(const View& view, glm::dvec2 size);

/// One in the middle of each face of the crop box.
std::vector<PlaneHandle> crop_handles(const View& view, glm::dvec2 size);

/// The nearest handle within `reach` pixels. Elsewhere the outline itself pushes, on the sides of the box that face
/// the eye: a drag on the volume is meant to orbit, whatever lies behind it.
std::optional<PlaneHandle> handle_at(const View& view, glm::dvec2 size, glm::dvec2 position, double reach,
                                     bool with_crop = false);

/// Applies a whole drag to the view in which it began.
void drag_handle(View& view, const PlaneHandle& handle, glm::dvec2 pixels);

}  // namespace voxloupe
