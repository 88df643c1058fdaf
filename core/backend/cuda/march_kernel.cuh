// The marcher for a warp, and its launch. Kernels for whole textures and for bricks are compiled apart, since nvcc
// spills more registers in a kernel whose functions also have callers of the other kind.
#pragma once

#include <algorithm>
#include <span>

#include "core/backend/cuda/hardware_unit.cuh"
#include "core/backend/cuda/march.hpp"
#include "core/backend/cuda/thread_grid.cuh"
#include "core/kernel/march/one_lane.hpp"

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
constexpr int kThreads<Tracer> = warp::PerLayer<warp::LayerState>::kThreads;

/// Marching waits on memory, so it gains from more warps until their registers run short. kWarps is the number for each
/// multiprocessor that measured best.
template <class Tracer, int kWarps, class Kernel>
__global__ void __launch_bounds__(kThreads<Tracer>, kWarps * 32 / kThreads<Tracer>)
    march_kernel(const VL_IN_PLACE Kernel kernel) {
  const glm::ivec3 at = thread_place();
  warp::draw<Tracer>(kernel, {float(at.x), float(at.y), at.x < kernel.extent.x && at.y < kernel.extent.y});
}

template <class Tracer, int kWarps, class Kernel>
cudaError_t launch_with(const Kernel& job, cudaStream_t stream) {
  std::size_t shared_bytes = 0;
  if constexpr (kSharesMemory<Tracer>) {
    shared_bytes = job.scene.layer_count * warp::PerLayer<warp::LayerState>::kBytesPerLayer;
  }
  return launch_over_extent(march_kernel<Tracer, kWarps, Kernel>, job, stream, kThreads<Tracer>, shared_bytes);
}

/// What a scene asks of the marcher, as its template's arguments name it.
struct Needs {
  bool many_layers;
  bool any_reading = false;
  bool any_mode = false;
  bool only_surfaces = true;

  explicit Needs(const MarchScene& scene) : many_layers(scene.layer_count > 1) {
    for (const MarchLayer& layer : std::span(scene.layers, scene.layer_count)) {
      many_layers |= layer.labelled();
      any_reading |= !layer.is_fetched() || layer.field.mode != ChannelMode::Single;
      any_mode |= layer.mode != RenderMode::Dvr;
      only_surfaces &= layer.mode == RenderMode::Iso;
    }
  }
};

template <bool kStreamed>
cudaError_t launch_composite(const CompositeJob& job, cudaStream_t stream) {
  constexpr int kFewer = kStreamed ? 4 : 0;  // warps, since bricks take registers
  const auto [many_layers, any_reading, any_mode, only_surfaces] = Needs(job.scene);
  if (any_reading) {
    return many_layers || any_mode ? launch_with<Marcher<true, true, Modes::Any, kStreamed>, 20 - kFewer>(job, stream)
                                   : launch_with<Marcher<false, true, Modes::Dvr, kStreamed>, 20 - kFewer>(job, stream);
  }
  if (only_surfaces) {
    return many_layers ? launch_with<Marcher<true, false, Modes::Iso, kStreamed>, 24>(job, stream)
                       : launch_with<Marcher<false, false, Modes::Iso, kStreamed>, 28>(job, stream);
  }
  if (any_mode) return launch_with<Marcher<true, false, Modes::Any, kStreamed>, 24 - kFewer>(job, stream);
  return many_layers ? launch_with<Marcher<true, false, Modes::Dvr, kStreamed>, 24 - kFewer>(job, stream)
                     : launch_with<Marcher<false, false, Modes::Dvr, kStreamed>, 32 - kFewer>(job, stream);
}

/// Whether each sample of a projection is one clamped fetch.
inline bool is_fetched(const ProjectJob& job) {
  return std::ranges::all_of(std::span(job.scene.layers, job.scene.layer_count), [](const MarchLayer& layer) {
    return layer.is_fetched() && (layer.colored() || layer.field.mode == ChannelMode::Single);
  });
}

// march_bricks.cu has these.
cudaError_t launch_among_bricks(const CompositeJob& job, cudaStream_t stream);
cudaError_t launch_among_bricks(const ProjectJob& job, cudaStream_t stream);
cudaError_t launch_among_bricks(const ShadowJob& job, cudaStream_t stream);

}  // namespace voxloupe
