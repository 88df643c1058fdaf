#pragma once

// Vector versions of the three jobs that most frames consist of, for the best instructions that the processor has. Each
// draws a tile, or returns false for a texture that it cannot read: one that is paged, of f16, or of 2 GiB and more.

#include <optional>

#include "core/kernel/march_jobs.hpp"
#include "core/kernel/slice_jobs.hpp"

// Targets that would only lengthen the build, and those whose vectors cannot be members of a struct.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

namespace voxloupe {

/// MarchJob<ScalarDvr> at a pace, or without one MarchJob<ScalarMip>. It also leaves a texture one voxel thin to the
/// caller.
bool march_packets(const MarchPass& pass, std::optional<Pace> pace, const Box& tile);
/// Keeps the hardware's weights. It also leaves i8 and normalised coordinates to the caller.
bool slice_rows(const ScalarSliceJob& job, const Box& tile);

/// Lanes hold offsets of 32 bits.
inline bool can_gather(const TextureView& view) {
  return view.paged == nullptr && view.type != ScalarType::F16 &&
         voxel_count(view.size) * size_of(view.type) < (std::size_t{1} << 31) - 4 && greatest(view.size) < 0x1p22F;
}

}  // namespace voxloupe
