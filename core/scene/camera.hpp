#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

/// Orbits a volume's box, with the world's +z up and a vertical field of 30 degrees.
struct Camera {
  double azimuth = 25;    // degrees; at 0 the eye is on the +y side
  double elevation = 20;  // degrees
  double distance = 1.9;  // in diagonals of the box
  glm::dvec3 pan{0};      // from the box's centre to the point looked at, along the world's axes, in diagonals
  bool orthographic = false;

  bool operator==(const Camera&) const = default;
};

struct WorldRay {
  glm::dvec3 origin;
  glm::dvec3 direction;  // of length 1
};

/// A camera placed in the world. Positions in a picture are in pixels from its top left corner.
struct CameraFrame {
  glm::dvec3 eye;
  glm::dvec3 forward, right, up;  // of length 1
  double target_distance;         // from the eye to the point looked at
  double half_height;             // of the picture, at that point
  bool orthographic;

  WorldRay ray(glm::dvec2 position, glm::dvec2 size) const;
  /// x and y are the position in the picture; z is the depth along `forward`, negative behind the eye.
  glm::dvec3 project(glm::dvec3 world, glm::dvec2 size) const;
  /// The direction towards a light that is so many degrees to the right of the eye, and above it.
  glm::dvec3 from_eye(double to_right, double above) const;
};

/// From the target towards an eye at these angles.
glm::dvec3 direction_of(double azimuth, double elevation);

glm::dvec3 box_center(const Volume& volume);
double box_diagonal(const Volume& volume);
CameraFrame place_camera(const Camera& camera, const Volume& volume);

/// A direction that suits a box: not along a thin stack's slices nor along a long box, and for an unoriented volume
/// from the side of its first slice, so that it is not that slice's mirror image.
Camera suited_camera(const Volume& volume);

/// The least distance at which the whole box shows from this camera's direction, in a picture of `size`.
double fitted_distance(const Camera& camera, const Volume& volume, glm::dvec2 size);

}  // namespace voxloupe
