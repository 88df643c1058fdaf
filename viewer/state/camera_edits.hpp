#pragma once

#include "viewer/state/view.hpp"

namespace voxloupe {

/// Turns the volume with the pointer: x to the right, y downwards.
void orbit_camera(View& view, glm::dvec2 degrees);

/// Moves the volume with the pointer.
void pan_camera(View& view, glm::dvec2 pixels);

void zoom_camera(View& view, double factor);

/// Looks from the positive or the negative side of a world axis, with the whole box in the picture.
void look_from(View& view, int axis, bool positive);

/// Looks from a direction, with the whole box in the picture.
void frame_camera(View& view, Camera direction);
/// The same from the direction that suits the box.
void reset_camera(View& view);

/// Crops 3D to a cube about the middle of the slice, as wide as the slice shows, and brings the camera up to it. The
/// view needs a plane.
void crop_to_slice(View& view);
/// Takes the crop box away. A camera that looks at it backs off to the whole box.
void uncrop(View& view);

/// Frames the camera for a picture of another size, in which the box takes the same share. The view may be empty.
void resize_volume(View& view, glm::ivec2 size);

}  // namespace voxloupe
