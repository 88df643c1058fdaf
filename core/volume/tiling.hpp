#pragma once

#include <algorithm>

#include "core/support/grid.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// The parts into which a grid of tiles cuts a box that is not empty. The grid begins at voxel 0, and x changes
/// fastest.
class Tiling {
 public:
  Tiling(const Box& whole, glm::ivec3 tile)
      : whole_(whole), tile_(tile), first_(whole.begin / tile), counts_((whole.end - 1) / tile + 1 - first_) {}

  std::size_t count() const { return voxel_count(counts_); }
  Box box(std::size_t part) const {
    const glm::ivec3 corner = (first_ + place_of(part, counts_)) * tile_;
    return {glm::max(corner, whole_.begin), corner + glm::min(tile_, whole_.end - corner)};
  }

 private:
  Box whole_;
  glm::ivec3 tile_;
  glm::ivec3 first_;
  glm::ivec3 counts_;
};

/// A frame cut into boxes that are each one stretch of its memory: whole slices, rows of one slice, or part of a row.
/// They follow one another in memory, and the first is the largest.
class Pieces : public Tiling {
 public:
  /// A piece takes at most `bytes`, unless one voxel takes more.
  Pieces(const VoxelLayout& layout, std::size_t bytes)
      : Tiling(layout.box(), size_within(layout, bytes)), layout_(layout) {}

  std::size_t bytes(const Box& piece) const { return voxel_count(piece.size()) * layout_.voxel_bytes(); }
  std::size_t offset(const Box& piece) const { return linear_index(piece.begin, layout_.dims) * layout_.voxel_bytes(); }

 private:
  static glm::ivec3 size_within(const VoxelLayout& layout, std::size_t bytes) {
    glm::ivec3 size;
    std::size_t fitting = bytes / layout.voxel_bytes();  // voxels, then rows, then slices
    for (int axis = 0; axis < 3; fitting /= layout.dims[axis++]) {
      size[axis] = int(std::clamp<std::size_t>(fitting, 1, layout.dims[axis]));
    }
    return size;
  }

  VoxelLayout layout_;
};

/// Pieces that are worth a thread's while, and many enough for all threads: a reduced volume is small, but slow to
/// read.
inline Pieces shared_pieces(const VoxelLayout& layout) {
  return {layout, std::clamp<std::size_t>(layout.frame_bytes() / 64, 16 << 10, 4 << 20)};
}

}  // namespace voxloupe
