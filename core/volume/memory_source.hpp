#pragma once

#include <cstdlib>
#include <memory>

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Frames in host memory, one after another. They start as zeros, and pages cost nothing until they are written.
class MemorySource final : public VoxelSource {
 public:
  /// Throws OutOfMemory where the memory cannot be had.
  explicit MemorySource(const VoxelLayout& layout, int frames = 1);

  std::byte* data() { return bytes_.get(); }
  void read(const Box& box, int frame, std::byte* out) const override;
  const std::byte* resident(int frame) const override { return bytes_.get() + frame * layout_.frame_bytes(); }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* bytes) const;
  };

  VoxelLayout layout_;
  std::unique_ptr<std::byte, Unmap> bytes_;
};

/// The same volume with its voxels in host memory, so that it no longer depends on its file.
Volume in_memory(Volume volume, const Progress& progress = {});

}  // namespace voxloupe
