#include "core/backend/cuda/march_kernel.cuh"

namespace voxloupe {

cudaError_t launch_among_bricks(const CompositeJob& job, cudaStream_t stream) {
  return launch_composite<true>(job, stream);
}

cudaError_t launch_among_bricks(const ProjectJob& job, cudaStream_t stream) {
  return is_fetched(job) ? launch_with<Projector<false, true>, 32>(job, stream)
                         : launch_with<Projector<true, true>, 20>(job, stream);
}

cudaError_t launch_among_bricks(const ShadowJob& job, cudaStream_t stream) {
  return launch_with<Marcher<true, true, Modes::Any, true>, 16>(job, stream);
}

}  // namespace voxloupe
