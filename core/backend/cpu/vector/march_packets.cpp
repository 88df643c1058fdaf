#include <climits>

#include "core/backend/cpu/vector/vector_jobs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backend/cpu/vector/march_packets.cpp"
#include <hwy/foreach_target.h>

#include "core/backend/cpu/vector/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {

// clang-format off
#include "core/kernel/march/basics-inl.hpp"
#include "core/backend/cpu/vector/reader-inl.hpp"
#include "core/kernel/march/marching-inl.hpp"
// clang-format on

namespace {

/// A branch on a layer's kind costs little beside the work of many lanes, so one marcher draws every scene.
using AnyMarcher = Marcher<true, true, Modes::Any, true>;

/// A packet is the rays through a small block of pixels, which stay close together.
template <class Tracer, class Kernel>
void draw_packets(const Kernel& job, const Box& tile) {
  const int width = job.extent.y == 1 ? kLanes : std::min(kLanes, 4);
  const Float lane = hn::Iota(kFloats, 0.0F);
  const Float down = floor(lane / float(width));
  const Float across = lane - down * float(width);
  for (int top = tile.begin.y; top < tile.end.y; top += kLanes / width) {
    for (int left = tile.begin.x; left < tile.end.x; left += width) {
      const Float x = across + float(left);
      const Float y = down + float(top);
      draw<Tracer>(job, {x, y, x < float(tile.end.x) && y < float(tile.end.y)});
    }
  }
}

void composite_tile(const CompositeJob& job, const Box& tile) { draw_packets<AnyMarcher>(job, tile); }
void project_tile(const ProjectJob& job, const Box& tile) { draw_packets<Projector<true, true>>(job, tile); }
void shadow_tile(const ShadowJob& job, const Box& tile) { draw_packets<AnyMarcher>(job, tile); }
void path_tile(const PathJob& job, const Box& tile) { draw_packets<PathTracer<true, true>>(job, tile); }
void probe_tile(const ProbeJob& job, const Box& tile) { draw_packets<AnyMarcher>(job, tile); }

}  // namespace
}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxloupe {

HWY_EXPORT(composite_tile);
HWY_EXPORT(project_tile);
HWY_EXPORT(shadow_tile);
HWY_EXPORT(path_tile);
HWY_EXPORT(probe_tile);

void march_packets(const CompositeJob& job, const Box& tile) { HWY_DYNAMIC_DISPATCH(composite_tile)(job, tile); }
void march_packets(const ProjectJob& job, const Box& tile) { HWY_DYNAMIC_DISPATCH(project_tile)(job, tile); }
void march_packets(const ShadowJob& job, const Box& tile) { HWY_DYNAMIC_DISPATCH(shadow_tile)(job, tile); }
void march_packets(const PathJob& job, const Box& tile) { HWY_DYNAMIC_DISPATCH(path_tile)(job, tile); }
void march_packets(const ProbeJob& job, const Box& tile) { HWY_DYNAMIC_DISPATCH(probe_tile)(job, tile); }

}  // namespace voxloupe
#endif
