#pragma once

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

/// Where the values of a headerless file lie.
struct RawArray {
  /// `axes` are as LoadOptions has them; without a c, components are fastest. With a t, there are as many frames as
  /// `file_bytes` hold. Throws Error where the layout makes no sense.
  RawArray(const RawLayout& layout, std::string axes, std::uint64_t file_bytes);

  StoredArray array;
  std::vector<std::uint64_t> strides;  // in bytes, for each of its axes
  std::uint64_t span = 0;              // from the first value's start to the last one's end
  std::uint64_t padded = 0;            // the same with the gaps after the last row and slice
  std::uint64_t run = 0;               // the bytes from one gap to the next

  /// Where a byte of the array, counted without gaps, lies after the offset.
  std::uint64_t place_of(std::uint64_t byte) const;

  /// The stride of the axis with a role, or 0 where there is none.
  std::uint64_t stride(char role) const;
};

/// The file's bytes from `offset` on, inflated if its name ends with .gz.
StreamPtr open_raw(const Path& path, std::uint64_t offset);

}  // namespace voxloupe::io
