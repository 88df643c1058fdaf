#pragma once

// The levels that a large volume is drawn from: those that its file stores, and coarser ones that are worked out.

#include <vector>

#include "core/scene/detail.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Pyramids whose frames are larger are streamed even where they would fit, since most views need little of them.
constexpr std::size_t kStreamedBytes = std::size_t{256} << 20;

struct PyramidLevel {
  Volume volume;          // each of its voxels lies in the world where what it stands for does
  glm::ivec3 reads{1};    // the stored voxels that are read for each of its own
  glm::ivec3 spans{1};    // and those that each spans
  glm::ivec3 chunk{0};    // of the stored voxels
  bool is_draft = false;  // it picks a few voxels, to show while finer levels are read
};

Volume level_volume(const Volume& volume, const StoredLevel& stored);

/// The volume itself, and then each level that its source stores.
std::vector<PyramidLevel> stored_levels(const Volume& volume);

/// The level after the last of some: about half as fine along the axes where that is finest. `base` is the last that
/// is stored. Labels take each cell's middle voxel, and images the mean of its finite values.
PyramidLevel halved_level(const PyramidLevel& base, const PyramidLevel& last, bool picks);

/// Takes the texel coordinates of a volume to those of one of its levels. It only scales and shifts.
glm::dmat4 level_from_volume(const Volume& level, const Volume& volume);

/// The longest side of a level's voxels among those that it has lengthened, in the world.
double resolution_of(const Volume& level, const Volume& volume);

/// As BrickLevel::stride, in a scene whose unit has this length in the world.
float stride_of(const Volume& level, double unit);

Detail::Level describe_level(int index, const Volume& level, const Volume& volume);

}  // namespace voxloupe
