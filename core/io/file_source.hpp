#pragma once

#include "core/io/bytes/stream.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe::io {

/// Uncompressed voxels that stay in their file, and are read straight into the caller's memory.
class FileSource final : public VoxelSource {
 public:
  /// The slices of all frames start `slice_stride` bytes apart.
  FileSource(FilePlace first, const VoxelLayout& layout, std::uint64_t slice_stride, bool big_endian)
      : first_(std::move(first)), layout_(layout), slice_stride_(slice_stride), big_endian_(big_endian) {}

  void read(const Box& box, int frame, std::byte* out) const override;

 private:
  FilePlace first_;
  VoxelLayout layout_;
  std::uint64_t slice_stride_;
  bool big_endian_;
};

}  // namespace voxloupe::io
