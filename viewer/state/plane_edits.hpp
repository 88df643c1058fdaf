#pragma once

#include "viewer/state/view.hpp"

namespace voxloupe {

// Planes are edited in the world, where angles and lengths are true, and stored in the sampler's space.

SlicePlane world_plane(const View& view);
/// A world plane in the sampler's space.
SlicePlane stored_plane(const View& view, const SlicePlane& plane);
void set_world_plane(View& view, const SlicePlane& plane);

/// A plane of the sampler's space in the coordinates of `space`, with no rounding beyond that of the product.
SlicePlane plane_in_space(const View& view, const SlicePlane& plane, Space space);

/// Whether there is a volume, and the deltas span a plane. All edits below need it, but for those that say otherwise.
bool has_plane(const View& view);

/// The index of the largest component.
int dominant_axis(glm::dvec3 direction);

/// Of length 1, and with its largest component positive.
glm::dvec3 plane_normal(const SlicePlane& plane);

/// The world distance between two planes with this normal that are one voxel apart.
double voxel_step(const Volume& volume, glm::dvec3 normal);

/// The axis, as fitted_plane counts them, that a world plane cuts squarely across; none where it is oblique.
std::optional<int> aligned_axis(const Volume& volume, const SlicePlane& plane);

/// The position in a picture of `size` that is nearest to a point: the inverse of SlicePlane::at.
glm::dvec2 position_in_picture(const SlicePlane& plane, glm::dvec3 point, glm::dvec2 size);

/// The point of a plane that is nearest to `point`.
glm::dvec3 nearest_on_plane(const SlicePlane& plane, glm::dvec3 point);

/// The plane, moved along its normal until it holds `point`.
SlicePlane plane_through(SlicePlane plane, glm::dvec3 point);

/// The crosshair, brought onto the plane along the normal, since the plane can be typed to anywhere.
glm::dvec3 crosshair_on_plane(const View& view);

/// The corners of a volume's box in the world. Bits 0, 1 and 2 of the index choose the far side in x, y and z.
std::array<glm::dvec3, 8> box_corners(const Volume& volume);

/// The least and the greatest position that those corners have in a world plane's picture of `size`.
std::pair<glm::dvec2, glm::dvec2> box_in_picture(const Volume& volume, const SlicePlane& plane, glm::dvec2 size);

/// Moves the picture with the pointer.
void pan_plane(View& view, glm::dvec2 pixels);

/// Magnifies by `factor`, keeping the world point `fixed` where it is in the picture.
void zoom_plane(View& view, double factor, glm::dvec3 fixed);

/// Moves the plane along plane_normal by a world distance. It stops at the outermost voxel centres.
void push_plane(View& view, double distance);

/// How many whole voxels the plane can move backwards along plane_normal, and how many forwards.
std::pair<int, int> steps_to_ends(const View& view);

/// Moves the plane by whole voxels along plane_normal, and stays inside the volume.
void step_plane(View& view, int voxels);

/// Turns the plane about a world axis through the crosshair.
void turn_plane(View& view, glm::dvec3 axis, double radians);

/// Cuts across an axis (see fitted_plane) through the voxel under the crosshair. The old plane may be invalid.
void align_plane(View& view, int axis);

/// The middle slice, fitted to the picture, with the crosshair at its centre. The old plane may be invalid.
void reset_plane(View& view);

/// Frames the plane for a picture of another size, in which the volume takes the same share. Any view will do.
void resize_slice(View& view, glm::ivec2 size);

/// Mirrors the slice too, where it runs from the patient's one side to the other.
void set_neurological(View& view, bool neurological);

}  // namespace voxloupe
