#include "core/backend/cuda/hardware_unit.cuh"
#include "core/backend/cuda/launch.hpp"
#include "core/kernel/job.hpp"

// Lets a kernel index its arguments in place, without a copy for each thread.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define VL_IN_PLACE
#else
#define VL_IN_PLACE __grid_constant__
#endif

namespace voxloupe {
namespace {

constexpr int kBlockThreads = 128;

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads) run_kernel(const VL_IN_PLACE Kernel kernel) {
  const glm::ivec3 at(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z);
  if (at.x < kernel.extent.x && at.y < kernel.extent.y) kernel.template run<HardwareUnit>(at);
}

template <class Kernel>
cudaError_t launch_kernel(const Kernel& kernel, cudaStream_t stream) {
  static_assert(sizeof(Kernel) <= 4096, "CUDA 12.0 passes at most 4 KiB to a kernel");
  const glm::ivec3 extent = kernel.extent;
  if (voxel_count(extent) == 0) return cudaSuccess;
  // A warp covers 8 x 4, whose samples lie close together in a texture.
  const dim3 block = extent.y == 1 ? dim3(kBlockThreads) : dim3(8, kBlockThreads / 8);
  const dim3 grid((extent.x + block.x - 1) / block.x, (extent.y + block.y - 1) / block.y, extent.z);
  run_kernel<<<grid, block, 0, stream>>>(kernel);
  return cudaGetLastError();
}

}  // namespace

cudaError_t launch(const Job& job, cudaStream_t stream) {
  return std::visit([&](const auto& kernel) { return launch_kernel(kernel, stream); }, job.kernel);
}

cudaError_t find_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, run_kernel<SliceJob>);
}

}  // namespace voxloupe
