#include <algorithm>
#include <span>

#include "core/backend/cuda/hardware_unit.cuh"
#include "core/backend/cuda/march.hpp"
#include "core/backend/cuda/thread_grid.cuh"
#include "core/kernel/march/plain_march.hpp"

namespace voxloupe {

/// The threads of a warp are the lanes, and take every branch together. The compiler then knows that they are all at
/// one layer, so it keeps that layer's numbers once for the warp, and fetches without comparing texture objects.
namespace warp {

VL_LANES bool any(bool mask) { return __any_sync(~0U, mask); }

// clang-format off
#include "core/kernel/march/scalar_lanes-inl.hpp"
#include "core/kernel/march/basics-inl.hpp"
#include "core/backend/cuda/reader-inl.cuh"
#include "core/kernel/march/marching-inl.hpp"
// clang-format on

}  // namespace warp

namespace {

using warp::Marcher;
using warp::Modes;
using warp::PathTracer;
using warp::Projector;

template <class Tracer>
constexpr bool kSharesMemory = requires { requires Tracer::kUsesPerLayer; };
template <class Tracer>
constexpr int kThreads = kBlockThreads;
template <class Tracer>
  requires kSharesMemory<Tracer>
constexpr int kThreads<Tracer> = warp::PerLayer<typename Tracer::State>::kThreads;

/// Marching waits on memory, so it gains from more warps until their registers run short. kWarps is the number for each
/// multiprocessor that measured best.
template <class Tracer, int kWarps, class Kernel>
__global__ void __launch_bounds__(kThreads<Tracer>, kWarps * 32 / kThreads<Tracer>)
    march_kernel(const VL_IN_PLACE Kernel kernel) {
  const glm::ivec3 at = thread_place();
  warp::draw<Tracer>(kernel, {float(at.x), float(at.y), at.x < kernel.extent.x && at.y < kernel.extent.y});
}

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads, 4) plain_kernel(const VL_IN_PLACE Kernel kernel) {
  const glm::ivec3 at = thread_place();
  if (at.x >= kernel.extent.x || at.y >= kernel.extent.y) return;
  one_lane::draw<one_lane::PlainTracer<Kernel, HardwareUnit>>(kernel, {float(at.x), float(at.y), true});
}

template <class Tracer, int kWarps, class Kernel>
cudaError_t launch_with(const Kernel& job, cudaStream_t stream) {
  std::size_t shared_bytes = 0;
  if constexpr (kSharesMemory<Tracer>) {
    shared_bytes = job.scene.layer_count * warp::PerLayer<typename Tracer::State>::kBytesPerLayer;
  }
  return launch_over_extent(march_kernel<Tracer, kWarps, Kernel>, job, stream, kThreads<Tracer>, shared_bytes);
}

template <class Kernel>
cudaError_t launch_plain(const Kernel& job, cudaStream_t stream) {
  return launch_over_extent(plain_kernel<Kernel>, job, stream);
}

/// What a scene asks of the marcher, as its template's arguments name it. A layer that is alone is no MIP.
struct Needs {
  bool many_layers;
  bool any_reading = false;
  bool any_mode = false;

  explicit Needs(const MarchScene& scene) : many_layers(scene.layer_count > 1) {
    for (const MarchLayer& layer : std::span(scene.layers, scene.layer_count)) {
      many_layers |= layer.labelled();
      any_reading |= !layer.is_fetched() || layer.field.mode != ChannelMode::Single;
      any_mode |= layer.mode != RenderMode::Dvr;
    }
  }
};

}  // namespace

cudaError_t launch_marching(const CompositeJob& job, cudaStream_t stream) {
  if (job.plain) return launch_plain(job, stream);
  const auto [many_layers, any_reading, any_mode] = Needs(job.scene);
  if (job.scene.streamed) {
    if (any_reading) return launch_with<Marcher<true, true, Modes::Any, true>, 16>(job, stream);
    if (many_layers) return launch_with<Marcher<true, false, Modes::Any, true>, 20>(job, stream);
    return any_mode ? launch_with<Marcher<false, false, Modes::Iso, true>, 28>(job, stream)
                    : launch_with<Marcher<false, false, Modes::Dvr, true>, 32>(job, stream);
  }
  if (any_reading) {
    return many_layers || any_mode ? launch_with<Marcher<true, true, Modes::Any>, 20>(job, stream)
                                   : launch_with<Marcher<false, true, Modes::Dvr>, 20>(job, stream);
  }
  if (any_mode) {
    return many_layers ? launch_with<Marcher<true, false, Modes::Any>, 24>(job, stream)
                       : launch_with<Marcher<false, false, Modes::Iso>, 24>(job, stream);
  }
  return many_layers ? launch_with<Marcher<true, false, Modes::Dvr>, 24>(job, stream)
                     : launch_with<Marcher<false, false, Modes::Dvr>, 32>(job, stream);
}

cudaError_t launch_marching(const ProjectJob& job, cudaStream_t stream) {
  if (job.plain) return launch_plain(job, stream);
  const std::span layers(job.scene.layers, job.scene.layer_count);
  const bool fetched = std::ranges::all_of(layers, [](const MarchLayer& layer) {
    return layer.is_fetched() && (layer.colored() || layer.field.mode == ChannelMode::Single);
  });
  if (job.scene.streamed) {
    return fetched ? launch_with<Projector<false, true>, 32>(job, stream)
                   : launch_with<Projector<true, true>, 20>(job, stream);
  }
  if (!fetched) return launch_with<Projector<true>, 24>(job, stream);
  return launch_with<Projector<false>, 28>(job, stream);
}

cudaError_t launch_marching(const ShadowJob& job, cudaStream_t stream) {
  if (job.plain) return launch_plain(job, stream);
  const auto [many_layers, any_reading, any_mode] = Needs(job.scene);
  if (job.scene.streamed) return launch_with<Marcher<true, true, Modes::Any, true>, 16>(job, stream);
  return many_layers || any_reading || any_mode ? launch_with<Marcher<true, true, Modes::Any>, 20>(job, stream)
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
