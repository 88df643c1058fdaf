#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

/// The voxels of a label map under those of another volume.
struct LabelPlacement {
  bool is_same_grid;
  glm::dmat4 label_from_voxel;
  glm::ivec3 dims;  // of the labels

  LabelPlacement() = default;
  LabelPlacement(const Volume& labels, const Volume& grid)
      : is_same_grid(share_grid(grid, labels, 0.25)),
        label_from_voxel(glm::inverse(labels.geometry.world_from_voxel) * grid.geometry.world_from_voxel),
        dims(labels.layout.dims) {}

  /// At most one voxel outside the map. A centre on the face between two voxels takes the upper, despite rounding.
  VL_KERNEL glm::ivec3 nearest(glm::ivec3 voxel) const {
    if (is_same_grid) return voxel;
    const glm::dvec3 place = glm::dvec3(label_from_voxel * glm::dvec4(voxel, 1)) + (1.5 + 1e-9);
    return glm::ivec3(glm::clamp(place, glm::dvec3(0), glm::dvec3(dims) + 1.0)) - 1;
  }
};

/// A label map of one channel and one frame, on the grid of another volume: each voxel has the label that its centre
/// lies in, or 0 outside the map. It reads through. Where the grids are the same, it is `labels` itself.
Volume labels_on_grid(const Volume& labels, const Volume& grid);

}  // namespace voxloupe
