#pragma once

#include "core/support/progress.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// LargestStep is the greatest difference between two voxels that share a face. In a true distance field it is at most
/// their spacing, so a larger one marks a fault, such as a block of the wrong sign.
enum class Landmark { NextNonfinite, Minimum, Maximum, LargestStep };

struct FoundVoxel {
  glm::ivec3 voxel;
  glm::ivec3 step{0};        // from the neighbour of a LargestStep to the voxel
  std::optional<int> frame;  // these two are given for a fault_origin
  std::optional<int> channel;
};

/// Searches the values that a layer shows. NextNonfinite goes on from the voxel at the world point `from`, along x,
/// then y, then z, and wraps round. Where the layer shows none, it finds the fault_origin in any channel, of this frame
/// or else of the next that has one. Of equal voxels, the others find the first.
std::optional<FoundVoxel> find_voxel(const Layer& layer, Landmark landmark, glm::dvec3 from,
                                     const Progress& progress = {});

/// Where NaN or infinity most likely began in a layer's frame: of the values that were finite `before`, the one that
/// was largest in size. With nothing before, or none that is new, it is the first. All channels count.
std::optional<FoundVoxel> fault_origin(const Layer& layer, const Layer* before, const Progress& progress = {});

/// Puts the crosshair on a voxel of `volume`, and the plane through it and its neighbour, in the picture.
void go_to_voxel(View& view, const Volume& volume, const FoundVoxel& found);

}  // namespace voxloupe
