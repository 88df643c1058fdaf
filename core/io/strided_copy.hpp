// Copies scalars between two orders of axes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace voxloupe::io {

/// One loop of a copy; strides are in bytes. With `from_stride` 0, it repeats a value.
struct Loop {
  std::size_t count;
  std::size_t from_stride;
  std::size_t to_stride;
};

/// The same copy in at least two loops, outermost first, in the order that suits the caches.
std::vector<Loop> arranged(std::vector<Loop> loops);

/// Runs at least one loop over scalars of `width` bytes, which is 1, 2, 4 or 8.
void copy_strided(std::span<const Loop> loops, std::size_t width, const std::byte* from, std::byte* to);

}  // namespace voxloupe::io
