// Arrays of any number of axes that are stored in chunks, as Zarr, N5 and HDF5 store them.
#pragma once

#include <span>

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

/// A chunk's place in the grid of chunks, along each axis of its array, fastest first.
using ChunkIndex = std::vector<std::int64_t>;

/// Gives an array's chunks. Any thread may use it.
class ChunkReader {
 public:
  virtual ~ChunkReader() = default;

  /// Decodes a chunk into `out`, in the array's own byte order. A chunk at the array's edge has the full size too.
  /// Returns false where none is stored. Throws an Error that names the chunk where it is damaged or cannot be had.
  virtual bool read(const ChunkIndex& index, std::span<std::byte> out) const = 0;
  /// Whether chunks come from far away. Only then is `prefetch` called.
  virtual bool has_latency() const { return false; }
  /// As VoxelSource::prefetch.
  virtual void prefetch(const ChunkIndex& /*index*/) const {}
};

struct ChunkedArray {
  StoredArray array;
  std::vector<std::int64_t> chunk;  // its size along each of the array's axes
  std::vector<std::byte> fill;      // the scalar that a missing chunk holds, in the array's byte order; empty for 0
  std::shared_ptr<const ChunkReader> reader;
};

/// Repeats a fill value, which is empty for 0.
void fill_with(std::span<std::byte> out, std::span<const std::byte> value);

/// One resolution of a pyramid, in the file's world.
struct PyramidLevel {
  ChunkedArray array;
  glm::dmat4 world_from_voxel{1};
};

/// Gives the volume its shape, its transform and a source that reads chunks on demand. The levels come finest first,
/// and there is at least one. It opens the level of LoadOptions::resolution, and the coarser ones become
/// the source's levels. Throws Error where shapes or chunks are absurd, before anything is allocated for them.
/// The geometry's unit and `oriented` stay as they are.
void take_pyramid(Reading& reading, std::vector<PyramidLevel> levels);

}  // namespace voxloupe::io
