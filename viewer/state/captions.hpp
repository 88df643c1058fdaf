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

/// What lengths count, in the plural: the unit's symbol, or else "voxels" or "units".
std::string length_unit(const Geometry& geometry);

/// Enough decimals to tell thirds of a voxel apart.
int position_decimals(const Geometry& geometry);

/// Such as "Max of 10 mm"; empty for a thin slice.
std::string slab_caption(const Geometry& geometry, const Slab& slab);

/// What a layer makes of its channels, such as "Magnitude of 3 channels"; empty where it has one, or shows colours.
std::string channels_caption(const Layer& layer);

/// "Volume", "MIP" or "Surface".
const char* mode_label(RenderMode mode);

/// How the visible layers are drawn in 3D, such as "Volume + Surface".
std::string modes_caption(const View& view);

/// One of a window's limits, to about a hundredth of its width.
std::string limit_text(double value, ValueRange window);

struct ScaleBar {
  double pixels;
  std::string label;
};

/// The longest length of 1, 2 or 5 times a power of ten that fits in `most_pixels` along a world plane's x_delta.
ScaleBar scale_bar(const Geometry& geometry, const SlicePlane& plane, double most_pixels);

/// The voxel that holds a world point; none outside the volume.
std::optional<glm::ivec3> voxel_at(const Volume& volume, glm::dvec3 world);

/// A voxel of a layer. It leaves out how the layer looks, so that a change of contrast asks for nothing anew.
struct LayerVoxel {
  Layer layer;
  glm::ivec3 voxel;

  bool operator==(const LayerVoxel&) const = default;
};

/// Where a point is, as text.
struct Readout {
  std::string voxel;     // of the first layer; empty outside it
  std::string position;  // in the world; empty where that would only repeat the voxel, and is not the sampler's space
  std::string point;     // in the sampler's space, as `voxloupe sample` takes it; empty where that is the world
  std::vector<LayerVoxel> voxels;   // in each visible layer that holds the point
  std::vector<std::size_t> layers;  // the index of each of those
};

Readout read_out(const View& view, glm::dvec3 world);

/// The stored value. This reads the voxel, which may take long.
std::string value_text(const LayerVoxel& at);

}  // namespace voxloupe
