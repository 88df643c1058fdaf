#pragma once

#include "viewer/live/shared_buffer.hpp"

namespace voxloupe {

/// Room on the GPU for one version of a live volume. Allocating and freeing an array stalls the GPU, so it is written
/// again and again.
class GpuVoxels {
 public:
  /// Whether such a volume can live on the back end alone. Wide integers cannot, since their texels depend on whether
  /// they are shown as labels.
  static bool suits(const Backend& backend, const Volume& volume);

  static std::size_t bytes_for(const VoxelLayout& layout);

  /// Throws Error where there is no room for it, and for drawing it.
  GpuVoxels(Backend& backend, const VoxelLayout& layout);

  const VoxelLayout& layout() const { return layout_; }
  /// Whether no volume and no cache holds it any more.
  bool is_unread() const { return texture_.use_count() == 1; }
  /// Returns a TextureSource, which reads back exactly what was given.
  std::shared_ptr<const VoxelSource> fill(Backend& backend, const SharedBuffer& buffer);

 private:
  VoxelLayout layout_;
  std::shared_ptr<Texture> texture_;
  Buffer original_;  // where the texels are not the voxels as they came
};

}  // namespace voxloupe
