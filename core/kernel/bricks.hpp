#pragma once

// The maps by which rays skip empty space. brick_jobs.hpp makes them, and march/skipping-inl.hpp reads them.

#include "core/kernel/texture_view.hpp"

namespace voxloupe {

struct BrickGrid {
  glm::ivec3 count;
  glm::vec3 last;  // count - 1
  float edge;      // in voxels
  float inverse_edge;
};

/// A brick's peaks are four bytes: the highest Paint::palette_index within 0, 1, 3 and 8 bricks of it.
VL_KERNEL int peak_reach(int byte) { return byte == 3 ? 8 : (1 << byte) - 1; }
VL_KERNEL int peak_at(std::uint32_t peaks, int byte) { return int(peaks >> (8 * byte)) & 255; }

/// A layer's bricks, for one transfer function, level or window.
struct Bricks {
  BrickGrid grid;
  const std::uint8_t* distances;  // to the nearest brick that can show, along the longest axis
  const std::uint32_t* peaks[3];  // for MIP; the second and third only where red, green and blue are projected apart
};

}  // namespace voxloupe
