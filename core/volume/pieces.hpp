#pragma once

#include <algorithm>

#include "core/support/grid.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Calls `function` with each row of a box, in the order of memory.
template <class Function>
void for_each_row(const Box& box, Function function) {
  for (int z = box.begin.z; z < box.end.z; ++z) {
    for (int y = box.begin.y; y < box.end.y; ++y) function(Box{{box.begin.x, y, z}, {box.end.x, y + 1, z + 1}});
  }
}

/// A frame cut into boxes that are each one stretch of its memory: whole slices, rows of one slice, or part of a row.
class Pieces {
 public:
  /// A piece takes at most `bytes`, unless one voxel takes more.
  Pieces(const VoxelLayout& layout, std::size_t bytes) : layout_(layout) {
    std::size_t fitting = bytes / layout.voxel_bytes();  // voxels, then rows, then slices
    for (int axis = 0; axis < 3; fitting /= layout.dims[axis++]) {
      size_[axis] = int(std::clamp<std::size_t>(fitting, 1, layout.dims[axis]));
    }
    counts_ = (layout.dims - 1) / size_ + 1;
  }

  std::size_t count() const { return voxel_count(counts_); }
  /// They follow one another in memory, and the first is the largest.
  Box box(std::size_t piece) const {
    const glm::ivec3 begin = place_of(piece, counts_) * size_;
    return {begin, begin + glm::min(size_, layout_.dims - begin)};
  }
  std::size_t bytes(const Box& piece) const { return voxel_count(piece.size()) * layout_.voxel_bytes(); }
  std::size_t offset(const Box& piece) const { return linear_index(piece.begin, layout_.dims) * layout_.voxel_bytes(); }

 private:
  VoxelLayout layout_;
  glm::ivec3 size_;
  glm::ivec3 counts_;
};

/// Pieces that are worth a thread's while, and many enough for all threads: a reduced volume is small, but slow to
/// read.
inline Pieces shared_pieces(const VoxelLayout& layout) {
  return {layout, std::clamp<std::size_t>(layout.frame_bytes() / 64, 16 << 10, 4 << 20)};
}

}  // namespace voxloupe
