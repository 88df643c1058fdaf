#pragma once

// The lines of a 3D picture of `size`, in its pixels. A box is the map that takes the unit cube to it in the world.

#include "viewer/state/view.hpp"

namespace voxloupe {

struct Edge {
  glm::dvec3 from, to;  // as CameraFrame::project gives them, with the depth in z
};

/// Takes world points into the picture.
struct Projection {
  Projection(const View& view, glm::dvec2 picture) : camera(place_camera(view.camera, view.base())), size(picture) {}

  glm::dvec2 at(glm::dvec3 world) const { return camera.project(world, size); }
  double depth(glm::dvec3 world) const { return glm::dot(world - camera.eye, camera.forward); }
  /// The depth of the near clipping plane.
  double near() const { return camera.target_distance * 0.02; }
  bool shows(glm::dvec3 world) const {
    return depth(world) > near() && at(world) == glm::clamp(at(world), glm::dvec2(0), size);
  }
  /// Adds the part of a line that is in front of the eye.
  void add_edge(std::vector<Edge>& edges, glm::dvec3 from, glm::dvec3 to) const;

  CameraFrame camera;
  glm::dvec2 size;
};

glm::dmat4 whole_box(const View& view);
glm::dmat4 crop_box(const View& view);

/// The corners, in order, of where a world plane cuts a box.
std::vector<glm::dvec3> cross_section(const SlicePlane& plane, const glm::dmat4& box);

/// Where the view's plane cuts the crop box or, if it misses that, the whole box.
struct PlaneSection {
  glm::dmat4 box;
  std::vector<glm::dvec3> corners;  // none where the plane misses both boxes, or is invalid
};
PlaneSection plane_section(const View& view);

std::vector<Edge> edges_of(const View& view, const glm::dmat4& box, glm::dvec2 size);
/// The edges of a closed line through world points.
std::vector<Edge> edges_round(const View& view, const std::vector<glm::dvec3>& points, glm::dvec2 size);

std::vector<Edge> box_edges(const View& view, glm::dvec2 size);
/// Empty where nothing is cropped.
std::vector<Edge> crop_edges(const View& view, glm::dvec2 size);
/// The edges of the plane_section.
std::vector<Edge> plane_outline(const View& view, glm::dvec2 size);

}  // namespace voxloupe
