#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

namespace voxloupe::io {

static_assert(std::endian::native == std::endian::little, "CUDA hosts are little-endian, and the readers rely on it");

/// Reverses the bytes of each scalar of `width` bytes.
void swap_bytes(std::span<std::byte> scalars, std::size_t width);

template <class T>
T swapped(T value) {
  std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

}  // namespace voxloupe::io
