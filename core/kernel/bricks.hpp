#pragma once

// A streamed volume as rays see it. Each of its levels is cut into bricks, and those that rays have asked for lie in
// the slots of one texture, the atlas. A brick has an apron of its neighbours' voxels, so that filters and gradients
// never leave its slot. march/bricks-inl.hpp looks bricks up, and core/engine/brick_atlas.hpp keeps them.

#include "core/kernel/atomics.hpp"
#include "core/kernel/texture_view.hpp"

namespace voxloupe {

constexpr int kMostLevels = 15;
constexpr int kMostBricksAlong = 1 << 20;
constexpr int kMostSlots = 1 << 17;
constexpr int kMostBricks = (1 << 23) / 6;  // in a page table; rays hold the numbers of their links in floats

/// A brick's x, y and z in 20 bits each, from the lowest on, and then its level.
using BrickKey = unsigned long long;
constexpr BrickKey kNoBrick = ~BrickKey{0};

VL_KERNEL BrickKey brick_key(glm::ivec3 brick, int level) {
  return BrickKey(brick.x) | BrickKey(brick.y) << 20 | BrickKey(brick.z) << 40 | BrickKey(level) << 60;
}
VL_KERNEL int brick_level(BrickKey key) { return int(key >> 60); }
VL_KERNEL glm::ivec3 brick_place(BrickKey key) {
  return glm::ivec3(key, key >> 20, key >> 40) & (kMostBricksAlong - 1);
}

/// An entry of the page table, which is a hash table with linear probing, and at most half full.
struct alignas(16) BrickEntry {
  BrickKey key = kNoBrick;
  int slot = 0;    // its place in the atlas: x, y and z in a byte each
  int number = 0;  // among the bricks of the table
};

/// The way from a brick through one of its faces, to the brick of the same level there.
struct alignas(16) BrickLink {
  glm::vec3 shift;  // of a ray's coordinates in the atlas
  float number;     // of that brick; -1 where it is not in the atlas
};

/// Bricks begin at 0 in a level's own texel coordinates, which cover the volume's box.
struct alignas(16) BrickLevel {
  glm::vec3 scale;  // from the volume's texel coordinates to the level's
  glm::vec3 inverse_scale;
  glm::vec3 offset;
  glm::vec3 last_brick;
  /// They turn a gradient along the atlas's axes into a multiple of that along the volume's.
  glm::vec3 gradient_weights;
  float coarser_from;  // the size of a pixel, in scene space, from which a coarser level will do
  float stride;        // a power of two: how many of the scene's steps make one at this level
  bool comes_first;    // it is cheap, and so is asked for before the finer level that is wanted
};

/// What a ray needs to place itself among the bricks. A GPU loads it sixteen bytes at a time.
struct alignas(16) BrickGeometry {
  glm::vec3 interior;  // of a brick, in texels
  float apron;
  glm::vec3 inverse_interior;
  glm::vec3 slot_size;
  glm::vec3 size;  // of the volume
  float inset;     // keeps a sample on a face of the volume out of an apron that holds other values than the face

  // A pixel's size at a point follows from its distance to the camera, also for a ray that looks for shadows.
  glm::vec3 eye;      // in the volume's texel coordinates
  glm::vec3 spacing;  // of the volume, in scene space
  float least_pixel;
  float pixel_per_distance;
};

/// In memory, six links for each of its bricks follow it, so that a ray reaches them without loading a pointer.
struct BrickTable {
  static constexpr int kRequests = 1 << 14;

  BrickGeometry geometry;
  TextureView atlas;
  int level_count;
  BrickLevel levels[kMostLevels];
  int entry_mask;
  const BrickEntry* entries;

  // What rays report. Of requests that fall on one place only one stays, and the others come again in the next frame.
  std::uint8_t* used;  // a flag for each brick
  std::uint8_t* has_requests;
  BrickKey* requests;

  /// The faces are -x, +x, -y and so on.
  VL_KERNEL const BrickLink& link(float number, float face) const {
    return reinterpret_cast<const BrickLink*>(this + 1)[WholeNumber(6 * number + face).integer];
  }

  VL_KERNEL void mark_used(float number) const { store_shared(used + WholeNumber(number).integer, std::uint8_t{1}); }

  VL_KERNEL void request(BrickKey key) const {
    store_shared(requests + ((key ^ key >> 31) * 0x9e3779b97f4a7c15U >> 40) % kRequests, key);
    store_shared(has_requests, std::uint8_t{1});
  }
};

}  // namespace voxloupe
