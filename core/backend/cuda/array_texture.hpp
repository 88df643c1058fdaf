#pragma once

#include <tbb/concurrent_queue.h>

#include <tuple>

#include "core/backend/backend.hpp"
#include "core/backend/cuda/context.hpp"
#include "core/support/cache.hpp"

namespace voxloupe {

/// A 3D cudaArray, and the texture objects that have lately read it.
class ArrayTexture final : public Texture {
 public:
  ArrayTexture(std::shared_ptr<CudaContext> context, const VoxelLayout& layout, bool writable);

  void write(const Box& box, Pitched<const std::byte> from) override;
  void read(const Box& box, Pitched<std::byte> to) const override;
  void write_aside(const Box& box, const std::byte* voxels) override;
  std::shared_ptr<const void> bind(TextureView& view) const override;

  /// Fills the whole array from a frame of `source`.
  void fill(const VoxelSource& source, int frame);

 private:
  struct Array;
  struct Objects;
  using Settings = std::tuple<AddressModes, bool, float>;

  void copy(const Box& box, Pitched<std::byte> memory, bool into_array, cudaStream_t stream) const;

  std::shared_ptr<Array> array_;
  mutable Cache<Settings, Objects> objects_{8};
  tbb::concurrent_queue<std::pair<Buffer, std::size_t>> idle_staging_;  // with their sizes
};

}  // namespace voxloupe
