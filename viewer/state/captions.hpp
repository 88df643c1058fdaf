#pragma once

#include <string>

#include "viewer/state/view.hpp"

namespace voxloupe {

/// "L", or "LP" for a direction well off the axes, in a RAS+ world.
std::string anatomical_letters(glm::dvec3 direction);

/// Such as "Axial · z = 45", for a plane in the world. The number is the index of the voxels that it cuts.
std::string plane_caption(const Volume& volume, const SlicePlane& plane);

/// "Radiological" where the patient's right is on the left, "Neurological" where it is on the right, else empty.
std::string convention_name(const Volume& volume, const SlicePlane& plane);

/// The unit as people write it; empty where it is unknown.
std::string unit_symbol(const Geometry& geometry);

struct ScaleBar {
  double pixels;
  std::string label;
};

/// The longest length of 1, 2 or 5 times a power of ten that fits in `most_pixels` along a world plane's x_delta.
ScaleBar scale_bar(const Geometry& geometry, const SlicePlane& plane, double most_pixels);

/// What is at a point, as text.
struct Readout {
  std::string voxel;                // of the first layer; empty outside it
  std::string position;             // in the world
  std::vector<std::string> values;  // the stored value in each visible layer that holds the point
};

Readout read_out(const View& view, glm::dvec3 world);

}  // namespace voxloupe
