#pragma once

#include <array>
#include <cstdint>

namespace voxloupe {

/// The triangles of marching cubes in one cell, counter-clockwise as seen from outside. Each vertex lies on an edge,
/// whose number is 8 times its axis, and its lower cell_corner.
struct CubeCase {
  int count = 0;
  std::array<std::array<std::uint8_t, 3>, 5> triangles{};
};

/// By the corners that are inside, with a bit for each cell_corner. Inside corners that meet only across a face's
/// diagonal are always kept apart, so neighbouring cells agree, and each edge of the surface has two triangles.
const std::array<CubeCase, 256>& cube_cases();

}  // namespace voxloupe
