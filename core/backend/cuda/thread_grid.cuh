#pragma once

// A thread for each place in a job's extent.

#include <cuda_runtime.h>

#include "core/support/grid.hpp"
#include "core/volume/volume.hpp"

// Lets a kernel index its arguments in place, without a copy for each thread.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define VL_IN_PLACE
#else
#define VL_IN_PLACE __grid_constant__
#endif

namespace voxloupe {

constexpr int kBlockThreads = 128;

/// It may lie past the extent in x and y.
__device__ __forceinline__ glm::ivec3 thread_place() {
  return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z};
}

template <class Kernel>
cudaError_t launch_over_extent(void (*function)(Kernel), const Kernel& kernel, cudaStream_t stream,
                               int threads = kBlockThreads, std::size_t shared_bytes = 0) {
  static_assert(sizeof(Kernel) <= 4096, "CUDA 12.0 passes at most 4 KiB to a kernel");
  const glm::ivec3 extent = kernel.extent;
  if (voxel_count(extent) == 0) return cudaSuccess;
  // A warp covers 8 x 4, whose samples lie close together in a texture.
  const dim3 block = extent.y == 1 ? dim3(threads) : dim3(8, threads / 8);
  const dim3 grid((extent.x + block.x - 1) / block.x, (extent.y + block.y - 1) / block.y, extent.z);
  function<<<grid, block, shared_bytes, stream>>>(kernel);
  return cudaGetLastError();
}

}  // namespace voxloupe
