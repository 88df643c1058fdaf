#pragma once

#include <algorithm>

#include "core/volume/volume.hpp"

namespace voxloupe {

/// A frame cut into boxes of whole slices, or of whole rows of one slice, so that each is one stretch of its memory.
class Pieces {
 public:
  /// A piece takes at most `bytes`, unless one row takes more.
  Pieces(const VoxelLayout& layout, std::size_t bytes)
      : dims_(layout.dims),
        row_bytes_(layout.voxel_bytes() * dims_.x),
        rows_(int(std::clamp<std::size_t>(bytes / row_bytes_, 1, dims_.y))),
        slices_(int(std::clamp<std::size_t>(bytes / (row_bytes_ * dims_.y), 1, dims_.z))),
        bands_((dims_.y - 1) / rows_ + 1) {}

  std::size_t count() const { return bands_ * ((dims_.z - 1) / slices_ + 1); }
  Box box(std::size_t piece) const {
    const glm::ivec3 begin(0, piece % bands_ * rows_, piece / bands_ * slices_);
    return {begin, begin + glm::min(glm::ivec3(dims_.x, rows_, slices_), dims_ - begin)};
  }
  /// The first piece is the largest.
  std::size_t bytes(const Box& piece) const { return row_bytes_ * piece.size().y * piece.size().z; }
  std::size_t offset(const Box& piece) const {
    return (std::size_t(piece.begin.z) * dims_.y + piece.begin.y) * row_bytes_;
  }

 private:
  glm::ivec3 dims_;
  std::size_t row_bytes_;
  int rows_;
  int slices_;
  std::size_t bands_;
};

/// Pieces that are worth a thread's while, and many enough for all threads: a reduced volume is small, but slow to
/// read.
inline Pieces shared_pieces(const VoxelLayout& layout) {
  return {layout, std::clamp<std::size_t>(layout.frame_bytes() / 64, 16 << 10, 4 << 20)};
}

}  // namespace voxloupe
