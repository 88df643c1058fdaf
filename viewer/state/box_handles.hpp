#pragma once

// The handles that push and tilt the plane and move the faces of the crop box, in a 3D picture of `size`.

#include <optional>

#include "viewer/state/view.hpp"

namespace voxloupe {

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
