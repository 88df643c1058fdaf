#include "core/engine/slice.hpp"

#include <algorithm>

#include "core/engine/own_voxels.hpp"
#include "core/engine/slice_job.hpp"
#include "core/engine/vector_overlay.hpp"

namespace voxloupe {
namespace {

bool is_scalar_slice(const SliceJob& job) {
  const auto& [field, plane, paint, contour_spacing] = job.layers[0];
  return job.layer_count == 1 && field.is_scalar() &&
         (field.filter == Filter::Point || field.filter == Filter::Linear) && plane.slab_reach == 0 &&
         contour_spacing == 0 && paint.style == LayerStyle::Image && paint.opacity == 1 &&
         paint.blend != Blend::Threshold && !paint.is_shaped;
}

/// Runs a job for each four channels of a layer, and gathers the values.
template <class MakeJob>
std::vector<float> gather_values(FrameResources& resources, const Layer& layer, std::size_t samples, MakeJob make_job) {
  const int count = value_count(layer);
  std::vector<float> all(samples * count);
  for (int first = 0; first < count; first += 4) {
    ValuesJob job = make_job(first);
    job.values = resources.scratch<float>(samples * job.count);
    run_sampling(resources, job);
    const std::vector<float> part = resources.download(job.values, samples * job.count);
    for (std::size_t i = 0; i < samples; ++i) std::copy_n(&part[i * job.count], job.count, &all[i * count + first]);
  }
  return all;
}

}  // namespace

int value_count(const Layer& layer) {
  const bool kept = layer.channels.mode == ChannelMode::Color && layer.style == LayerStyle::Image;
  return kept ? layer.volume.layout.channels : 1;
}

bool upload_scene(Engine& engine, const Scene& scene, bool however_slow) {
  const std::vector<const Layer*> layers = visible_layers(scene);
  return with_plan(engine, resident_layers(scene), scene.sampler.filter, {}, {},
                   [&](FrameResources& resources, const MemoryPlan& plan) {
                     const auto stays_paged = [&](const Layer* layer) {
                       return however_slow ? !plan.is_whole(*layer) : plan.is_paged(*layer);
                     };
                     for (const Layer* layer : layers) {
                       if (!stays_paged(layer)) resources.field(*layer, scene.sampler);
                     }
                     return std::ranges::none_of(layers, stays_paged);
                   });
}

bool is_paged(Engine& engine, const Scene& scene) {
  const MemoryPlan plan(engine, resident_layers(scene), scene.sampler.filter);
  return std::ranges::any_of(visible_layers(scene), [&](const Layer* layer) { return plan.is_paged(*layer); });
}

Detail draw_slice(Engine& engine, const SliceRequest& request, Target target, const std::stop_token& stop) {
  const auto draw = [&](FrameResources& resources, const MemoryPlan& plan) {
    Detail detail;
    const SliceRequest paged = page_slice(resources, plan, request, detail);
    SliceJob job = make_slice_job(resources, paged);
    resources.draw_into(target, request.size, [&](Target reachable) {
      job.pixels = reachable.pixels;
      if (is_scalar_slice(job) && !detail.streamed) {
        resources.backend().run({ScalarSliceJob{job.extent, job.pixels, pack_color(job.background), job.layers[0]}},
                                stop);
      } else {
        run_sampling(resources, job);
      }
      draw_vectors(resources, paged, job.pixels);
    });
    detail.merge(resources.failures);
    return detail;
  };
  return with_plan(engine, resident_layers(request.scene), request.scene.sampler.filter, {}, {stop}, draw);
}

std::vector<float> slice_values(Engine& engine, const SliceRequest& request) {
  const Layer& layer = request.scene.layers.front();
  return with_plan(engine, {&layer}, request.scene.sampler.filter, {}, {},
                   [&](FrameResources& resources, const MemoryPlan& plan) {
                     if (plan.is_paged(layer)) resources.page(layer.volume, axis_across(request, layer.volume));
                     return gather_values(resources, layer, voxel_count({request.size, 1}), [&](int first_channel) {
                       return make_values_job(resources, request, layer, first_channel);
                     });
                   });
}

std::vector<float> sample_points(FrameResources& resources, const Layer& layer, const Sampler& sampler,
                                 std::span<const glm::dvec3> points) {
  if (points.empty()) return {};
  const glm::dmat4 to_field = field_from_space(layer.volume, layer.volume, sampler);
  const bool as_given = to_field == glm::dmat4(1);  // a product would spread one infinite coordinate to the others
  std::vector<glm::vec3> coordinates;
  coordinates.reserve(points.size());
  for (const glm::dvec3& point : points) coordinates.emplace_back(as_given ? point : transform_point(to_field, point));

  const Buffer uploaded = resources.upload(coordinates);
  return gather_values(resources, layer, points.size(), [&](int first_channel) {
    return ValuesJob{.extent = {points.size(), 1, 1},
                     .field = resources.field(layer, sampler, first_channel).field,
                     .points = contents<glm::vec3>(uploaded),
                     .count = std::min(value_count(layer) - first_channel, 4)};
  });
}

std::vector<float> sample_points(Engine& engine, const Layer& layer, const Sampler& sampler,
                                 std::span<const glm::dvec3> points) {
  return with_plan(engine, {&layer}, sampler.filter, {}, {}, [&](FrameResources& resources, const MemoryPlan& plan) {
    if (plan.is_paged(layer)) resources.page(layer.volume);
    return sample_points(resources, layer, sampler, points);
  });
}

}  // namespace voxloupe
