#include "core/backend/cuda/hardware_unit.cuh"
#include "core/backend/cuda/launch.hpp"
#include "core/backend/cuda/march.hpp"
#include "core/backend/cuda/thread_grid.cuh"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads) run_kernel(const VL_IN_PLACE Kernel kernel) {
  const glm::ivec3 at = thread_place();
  if (at.x < kernel.extent.x && at.y < kernel.extent.y) kernel.template run<HardwareUnit>(at);
}

template <class Kernel>
cudaError_t launch_kernel(const Kernel& kernel, cudaStream_t stream) {
  if constexpr (MarchingJob<Kernel>) {
    return launch_marching(kernel, stream);
  } else {
    return launch_over_extent(run_kernel<Kernel>, kernel, stream);
  }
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
