#pragma once

// Vector code for the jobs that frames consist of, in the best instructions that the processor has. Each draws a tile.

#include "core/kernel/march/path_job.hpp"
#include "core/kernel/slice_jobs.hpp"

// Targets that would only lengthen the build, and those whose vectors cannot be members of a struct.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

namespace voxloupe {

void march_packets(const CompositeJob& job, const Box& tile);
void march_packets(const ProjectJob& job, const Box& tile);
void march_packets(const ShadowJob& job, const Box& tile);
void march_packets(const ProbeJob& job, const Box& tile);
void march_packets(const PathJob& job, const Box& tile);

/// A slice must be just what the hardware gives. This returns false where Texels::linear does not promise that: for
/// pages, i8, f16, normalised coordinates, and axes so long that a float cannot hold their 256ths.
bool slice_rows(const ScalarSliceJob& job, const Box& tile);

}  // namespace voxloupe
