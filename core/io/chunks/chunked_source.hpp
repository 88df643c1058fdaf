#pragma once

#include "core/io/chunks/chunked_array.hpp"

namespace voxloupe::io {

/// A source that reads an array's chunks on demand, through the process's ChunkCache. Its Errors start with `name`.
/// Throws Error where the array's shape or chunks are absurd.
std::shared_ptr<const VoxelSource> chunked_source(ChunkedArray array, const Path& name,
                                                  std::vector<StoredLevel> levels = {});

}  // namespace voxloupe::io
