#include "core/backend/cuda/march_kernel.cuh"
#include "core/kernel/march/plain_march.hpp"

namespace voxloupe {
namespace {

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads, 4) plain_kernel(const VL_IN_PLACE Kernel kernel) {
  const glm::ivec3 at = thread_place();
  if (at.x >= kernel.extent.x || at.y >= kernel.extent.y) return;
  one_lane::draw<one_lane::PlainTracer<Kernel, HardwareUnit>>(kernel, {float(at.x), float(at.y), true});
}

template <class Kernel>
cudaError_t launch_plain(const Kernel& job, cudaStream_t stream) {
  return launch_over_extent(plain_kernel<Kernel>, job, stream);
}

}  // namespace

cudaError_t launch_marching(const CompositeJob& job, cudaStream_t stream) {
  if (job.plain) return launch_plain(job, stream);
  return job.scene.streamed ? launch_among_bricks(job, stream) : launch_composite<false>(job, stream);
}

cudaError_t launch_marching(const ProjectJob& job, cudaStream_t stream) {
  if (job.plain) return launch_plain(job, stream);
  if (job.scene.streamed) return launch_among_bricks(job, stream);
  return is_fetched(job) ? launch_with<Projector<false>, 28>(job, stream)
                         : launch_with<Projector<true>, 24>(job, stream);
}

cudaError_t launch_marching(const ShadowJob& job, cudaStream_t stream) {
  if (job.plain) return launch_plain(job, stream);
  if (job.scene.streamed) return launch_among_bricks(job, stream);
  const Needs needs(job.scene);
  return needs.many_layers || needs.any_reading || needs.any_mode
             ? launch_with<Marcher<true, true, Modes::Any>, 20>(job, stream)
             : launch_with<Marcher<false, false, Modes::Dvr>, 32>(job, stream);
}

cudaError_t launch_marching(const PathJob& job, cudaStream_t stream) {
  const std::span layers(job.scene.layers, job.scene.layer_count);
  if (Needs(job.scene).any_reading || std::ranges::any_of(layers, &MarchLayer::labelled)) {
    return launch_with<PathTracer<true, true>, 20>(job, stream);
  }
  return job.scene.streamed ? launch_with<PathTracer<false, true>, 24>(job, stream)
                            : launch_with<PathTracer<false, false>, 32>(job, stream);
}

cudaError_t launch_marching(const ProbeJob& job, cudaStream_t stream) {
  return launch_with<Marcher<false, true, Modes::Dvr>, 20>(job, stream);
}

}  // namespace voxloupe
