#include <algorithm>

#include "core/backend/cuda/march.hpp"
#include "core/backend/cuda/texture_reader.cuh"
#include "core/backend/cuda/thread_grid.cuh"
#include "core/kernel/march/plain_march.hpp"

namespace voxloupe {
namespace one_lane {
#include "core/kernel/march/marching-inl.hpp"
}  // namespace one_lane

namespace {

using one_lane::Marcher;
using one_lane::Projector;
using PlainMarcher = one_lane::PlainMarcher<HardwareUnit>;
using GeneralMarcher = Marcher<kMaxLayers, true>;

/// The most layers whose tracks stay in registers.
constexpr int kFewLayers = 4;

template <class Tracer, class Kernel>
__global__ void __launch_bounds__(kBlockThreads) march_kernel(const VL_IN_PLACE Kernel kernel) {
  const glm::ivec3 at = thread_place();
  if (at.x < kernel.extent.x && at.y < kernel.extent.y) one_lane::draw<Tracer>(kernel, {float(at.x), float(at.y), true});
}

template <class Tracer, class Kernel>
cudaError_t launch_with(const Kernel& job, cudaStream_t stream) {
  return launch_over_extent(march_kernel<Tracer, Kernel>, job, stream);
}

/// Whether all layers have this mode, and each of their samples is one fetch.
bool is_basic(const MarchScene& scene, RenderMode mode) {
  return std::all_of(scene.layers, scene.layers + scene.layer_count, [&](const MarchLayer& layer) {
    const Field& field = layer.field;
    return layer.mode == mode && field.mode == ChannelMode::Single && !layer.has_edges &&
           (field.filter == Filter::Point || field.filter == Filter::Linear);
  });
}

bool is_one_basic_image(const MarchScene& scene) {
  return is_basic(scene, RenderMode::Dvr) && scene.layer_count == 1 && !scene.layers[0].labelled();
}

}  // namespace

cudaError_t launch_marching(const CompositeJob& job, cudaStream_t stream) {
  if (job.plain) return launch_with<PlainMarcher>(job, stream);
  if (is_one_basic_image(job.scene)) return launch_with<Marcher<1, false>>(job, stream);
  if (is_basic(job.scene, RenderMode::Dvr) && job.scene.layer_count <= kFewLayers) {
    return launch_with<Marcher<kFewLayers, false>>(job, stream);
  }
  return launch_with<GeneralMarcher>(job, stream);
}

cudaError_t launch_marching(const ProjectJob& job, cudaStream_t stream) {
  if (job.plain) return launch_with<PlainMarcher>(job, stream);
  return is_basic(job.scene, RenderMode::Mip) ? launch_with<Projector<false>>(job, stream)
                                              : launch_with<Projector<true>>(job, stream);
}

cudaError_t launch_marching(const ShadowJob& job, cudaStream_t stream) {
  if (job.plain) return launch_with<PlainMarcher>(job, stream);
  return is_one_basic_image(job.scene) ? launch_with<Marcher<1, false>>(job, stream)
                                       : launch_with<GeneralMarcher>(job, stream);
}

cudaError_t launch_marching(const ProbeJob& job, cudaStream_t stream) { return launch_with<Marcher<1, true>>(job, stream); }

}  // namespace voxloupe
