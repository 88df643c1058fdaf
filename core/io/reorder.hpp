// Arrays whose axes lie in another order than a Volume's.
#pragma once

#include <functional>

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

/// Whether the array's bytes are a volume's, but for their order within a value.
bool is_in_order(const StoredArray& array);

/// Reads the whole array into a volume's memory.
void read_reordered(Reading& reading, Stream& stream, const StoredArray& array, std::byte* voxels);

/// Fills some bytes from an offset in an array, on any thread.
using ReadAt = std::function<void(std::uint64_t, std::span<std::byte>)>;

/// Whether the array is large, and has at most one axis for each of x, y and z.
bool can_read_on_demand(const StoredArray& array);
/// For such an array.
std::shared_ptr<const VoxelSource> on_demand_source(const StoredArray& array, ReadAt read_at);

/// Leaves a large array's voxels where they are, and returns true; unless it is better read whole. Call take_shape
/// first.
bool read_on_demand(Reading& reading, const StoredArray& array, ReadAt read_at);

}  // namespace voxloupe::io
