#pragma once

// The maps by which rays skip empty space. macrocell_jobs.hpp makes them, and march/skipping-inl.hpp reads them.

#include "core/kernel/texture_view.hpp"

namespace voxloupe {

/// Macrocells begin half a voxel before the texture, so that their faces pass through voxels' centres. The trilinear
/// samples in a macrocell of edge 4 then read 5 voxels along each axis, where otherwise they would read 6.
constexpr float kMacrocellShift = 0.5F;

struct MacrocellGrid {
  glm::ivec3 count;
  float edge;              // in voxels
  float shift;             // kMacrocellShift, in macrocells
  glm::vec3 inverse_size;  // of the texture
  glm::vec3 size;          // of the texture, in macrocells
};

inline glm::ivec3 macrocell_counts(glm::ivec3 size, int edge) { return size / edge + 1; }

inline MacrocellGrid make_macrocell_grid(glm::ivec3 size, int edge) {
  return {macrocell_counts(size, edge), float(edge), kMacrocellShift / float(edge), 1.0F / glm::vec3(size),
          glm::vec3(size) / float(edge)};
}

/// A macrocell's peaks are four bytes: the highest Paint::palette_index within 0, 1, 3 and 8 macrocells of it.
VL_KERNEL int peak_reach(int byte) { return byte == 3 ? 8 : (1 << byte) - 1; }
VL_KERNEL int peak_at(std::uint32_t peaks, int byte) { return int(peaks >> (8 * byte)) & 255; }

/// For paths, a macrocell's peaks are majorants: bounds on the extinction of one step. Each is 0, or the bits of a
/// float that has 3 bits of fraction and is at least 2^-29.
constexpr int kMajorantShift = 20;
constexpr int kMajorantBits = 98 << 23;
/// The opacity of one step from which paths take a medium to be no denser.
constexpr float kDensestStep = 0.97F;

/// A layer's macrocells, for one transfer function, level or window.
struct Macrocells {
  MacrocellGrid grid;
  union {
    const std::uint8_t* distances;  // to the nearest macrocell that can show, along the longest axis
    const std::uint32_t* peaks[3];  // for MIP; the second and third only where red, green and blue are projected apart
  };
};

}  // namespace voxloupe
