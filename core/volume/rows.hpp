#pragma once

// The rows of a box of voxels in memory.

#include <cstring>

#include "core/support/grid.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Calls `function` with each row of a box, in the order of memory.
template <class Function>
void for_each_row(const Box& box, Function function) {
  for (int z = box.begin.z; z < box.end.z; ++z) {
    for (int y = box.begin.y; y < box.end.y; ++y) function(Box{{box.begin.x, y, z}, {box.end.x, y + 1, z + 1}});
  }
}

/// Voxels in host or device memory, with the distances in bytes from row to row and from slice to slice.
template <class Byte>
struct Pitched {
  Byte* data;
  std::size_t row_pitch;
  std::size_t slice_pitch;
};

template <class Byte>
Pitched<Byte> packed(Byte* data, glm::ivec3 size, std::size_t voxel_bytes) {
  return {data, size.x * voxel_bytes, size.x * voxel_bytes * size.y};
}

inline void copy_rows(glm::ivec3 size, std::size_t voxel_bytes, Pitched<const std::byte> from, Pitched<std::byte> to) {
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      std::memcpy(to.data + z * to.slice_pitch + y * to.row_pitch,
                  from.data + z * from.slice_pitch + y * from.row_pitch, size.x * voxel_bytes);
    }
  }
}

/// Copies a `part` of one array without gaps into another. Each array holds a box that the part lies in.
inline void copy_box(const Box& part, std::size_t voxel_bytes, const std::byte* from, const Box& from_box,
                     std::byte* to, const Box& to_box) {
  const auto corner = [&](auto* array, const Box& box) {
    return packed(array + linear_index(part.begin - box.begin, box.size()) * voxel_bytes, box.size(), voxel_bytes);
  };
  copy_rows(part.size(), voxel_bytes, corner(from, from_box), corner(to, to_box));
}

}  // namespace voxloupe
