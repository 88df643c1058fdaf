#include "core/engine/difference.hpp"

#include "core/engine/own_voxels.hpp"
#include "core/engine/render.hpp"
#include "core/engine/slice_job.hpp"

namespace voxloupe {
namespace {

Difference sum_and_paint(FrameResources& resources, const ComparedPair& pair, glm::vec4 background, double gain,
                         Target target, const std::stop_token& stop) {
  const glm::ivec3 bands(pair.size.x, (pair.size.y + DifferenceSumJob::kBand - 1) / DifferenceSumJob::kBand, 1);
  auto* sums = resources.scratch<DifferenceSums>(voxel_count(bands));
  resources.backend().run({DifferenceSumJob{bands, pair, sums}}, stop);
  Difference total;
  double squares = 0;
  for (const DifferenceSums& band : resources.download(sums, voxel_count(bands))) {
    squares += band.squares;
    total.largest = std::max<double>(total.largest, band.largest);
    total.pixels += band.count;
  }
  total.rms = total.pixels > 0 ? std::sqrt(squares / double(total.pixels)) : 0;

  const double reach = total.largest > 0 ? total.largest / gain : 1;
  const Paint paint = resources.paint({.window = {-reach, reach}, .colormap = kDifferenceColormap});
  resources.draw_into(target, pair.size, [&](Target reachable) {
    resources.backend().run({DifferencePaintJob{{pair.size, 1}, pair, paint, background, reachable.pixels}}, stop);
  });
  return total;
}

}  // namespace

Difference draw_difference(Engine& engine, const SliceRequest& a, const SliceRequest& b, Target target,
                           const std::stop_token& stop, double gain) {
  const std::array sides{visible_layers(a.scene), visible_layers(b.scene)};
  if (sides[0].empty() || sides[1].empty()) fail("a difference needs a visible layer on each side");
  const Filter costliest = std::max(a.scene.sampler.filter, b.scene.sampler.filter);
  return with_plan(engine, {sides[0].front(), sides[1].front()}, costliest, {}, {stop},
                   [&](FrameResources& resources, const MemoryPlan& plan) {
                     ComparedPair pair{.size = a.size};
                     Detail detail;
                     for (int side = 0; side < 2; ++side) {
                       SliceRequest request = side == 0 ? a : b;
                       const Layer* const first = visible_layers(request.scene).front();
                       for (Layer& layer : request.scene.layers) layer.visible = &layer == first;
                       request = page_slice(resources, plan, request, detail);
                       ValuesJob job = make_values_job(resources, request, *visible_layers(request.scene).front());
                       job.extent = {pair.size, 1};
                       job.values = resources.scratch<float>(voxel_count(job.extent) * job.count);
                       run_sampling(resources, job);
                       pair.values[side] = job.values;
                       pair.counts[side] = job.count;
                     }
                     Difference difference = sum_and_paint(resources, pair, a.scene.background, gain, target, stop);
                     difference.detail = detail;
                     difference.detail.merge(resources.failures);
                     return difference;
                   });
}

Difference draw_difference(Engine& engine, const RenderRequest& a, const RenderRequest& b, Target target,
                           const std::stop_token& stop, double gain) {
  FrameResources resources(engine);
  ComparedPair pair{.size = a.size};
  Detail detail;
  for (int side = 0; side < 2; ++side) {
    RenderRequest request = side == 0 ? a : b;
    request.size = pair.size;
    request.scene.background = glm::vec4(0);
    request.style.jitter = request.style.shadows = request.style.occlusion = request.style.path.enabled = false;
    request.style.marching = Marching::EveryStep;
    auto* pixels = resources.scratch<std::uint32_t>(voxel_count({pair.size, 1}));
    prepare_render(engine, request, {stop});
    detail.merge(render(engine, request, {pixels, true}, {stop}));
    pair.pictures[side] = pixels;
  }
  Difference difference = sum_and_paint(resources, pair, a.scene.background, gain, target, stop);
  difference.detail = detail;
  return difference;
}

}  // namespace voxloupe
