#pragma once

#include "core/engine/texture_key.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {

/// All that the contents of an atlas depend on.
struct AtlasKey {
  TextureKey texture;
  glm::dvec3 spacing;    // which decides how levels are worked out
  bool picks;            // its coarse levels are of labels
  AddressModes address;  // that fill the aprons at the volume's faces; None is Clamp
  float border;          // a stored value that the texture can hold
  bool spline;           // a second texture holds the cubic filter's coefficients
  int apron;
  bool draft;               // only the coarsest level is wanted
  bool tries_large_bricks;  // rays cross them sooner, but more voxels are read
  std::size_t bytes;        // the most that it may take, with its maps

  bool operator==(const AtlasKey&) const = default;
};

struct AtlasLayout {
  VoxelLayout slot;  // a brick with its apron
  glm::ivec3 counts;
  int macrocell_edge;

  int slot_count() const { return int(voxel_count(counts)); }
  /// Slots fill in the order of the memory, since the system commits a CPU's atlas only as far as it is touched.
  glm::ivec3 place_of_slot(int slot_index) const { return place_of(slot_index, counts); }
};

/// Throws OutOfMemory where the key's bytes hold too few bricks to draw from.
AtlasLayout atlas_layout(const Volume& volume, const AtlasKey& key);

}  // namespace voxloupe
