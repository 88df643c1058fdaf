#include "core/engine/slice.hpp"

#include <algorithm>

#include "core/engine/own_voxels.hpp"
#include "core/engine/slice_job.hpp"
#include "core/engine/vector_overlay.hpp"

namespace voxloupe {
namespace {

constexpr double kSlabStep = 0.5;  // in voxels
constexpr double kLongestSlabReach = 16384;

FieldPlane place_plane(const SliceRequest& request, const Layer& layer) {
  const Volume& volume = layer.volume;
  const Volume& base = request.scene.layers.front().volume;
  const Sampler& sampler = request.scene.sampler;
  const SlicePlane plane = transform_plane(field_from_space(volume, base, sampler), request.plane);
  FieldPlane placed{plane.center, plane.x_delta, plane.y_delta, glm::vec3(0), 0, request.slab.mode};
  // Labels have no mean, and show as they are in the middle of the slab.
  const bool applies = layer.style == LayerStyle::Image || request.slab.mode != SlabMode::Mean;
  if (applies && request.slab.thickness > 0 && spans_a_plane(request.plane)) {
    const SlicePlane world = transform_plane(world_from_space(base, sampler.space), request.plane);
    // Where nothing lies outside the box, a thicker slab adds no samples.
    const bool bounded = sampler.address == AddressModes{Address::None, Address::None, Address::None};
    const double farthest = bounded ? glm::distance(world.center, box_center(volume)) + box_diagonal(volume) : HUGE_VAL;
    const glm::dvec3 half =
        glm::normalize(glm::cross(world.x_delta, world.y_delta)) * std::min(request.slab.thickness / 2, farthest);
    const glm::dvec3 texels = transform_vector(texel_from_space(volume, Space::World), half);
    // Past several times the volume there is nothing new to meet, so the samples may spread out.
    const glm::dvec3 dims = volume.layout.dims;
    const double most =
        bounded ? kLongestSlabReach : std::clamp(4 * (dims.x + dims.y + dims.z), 256.0, kLongestSlabReach);
    const double reach = std::clamp(std::ceil(greatest(glm::abs(texels)) / kSlabStep), 1.0, most);
    placed.slab_reach = int(reach);
    placed.slab_step = texels / reach / (reads_normalized(sampler) ? glm::dvec3(volume.layout.dims) : glm::dvec3(1));
  }
  return placed;
}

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

/// The axis of a volume that a thin slice cuts squarely across, or -1.
int axis_across(const SliceRequest& request, const Volume& volume) {
  const Volume& base = request.scene.layers.front().volume;
  const SlicePlane plane = transform_plane(
      texel_from_space(volume, Space::World) * world_from_space(base, request.scene.sampler.space), request.plane);
  const glm::dvec3 rise =
      glm::abs(plane.x_delta) * double(request.size.x) + glm::abs(plane.y_delta) * double(request.size.y);
  for (const int axis : {2, 1, 0}) {
    if (rise[axis] < 8) return axis;
  }
  return -1;
}

/// Puts in a layer's place the coarsest stored level whose voxels are no larger than a pixel.
Detail::Level take_level(Residency& residency, const SliceRequest& request, Layer& layer) {
  const Volume volume = layer.volume;
  const SlicePlane plane = transform_plane(
      world_from_space(request.scene.layers.front().volume, request.scene.sampler.space), request.plane);
  const double pixel = std::min(glm::length(plane.x_delta), glm::length(plane.y_delta));
  const auto levels = residency.stored_levels(volume);
  int index = 0;
  while (index < std::ssize(*levels) && resolution_of(level_volume(volume, (*levels)[index]), volume) <= 1.001 * pixel)
    ++index;
  if (index == 0) return {};
  layer.volume = level_volume(volume, (*levels)[index - 1]);
  return describe_level(index, layer.volume, volume);
}

}  // namespace

SliceRequest page_slice(FrameResources& resources, const MemoryPlan& plan, SliceRequest request, Detail& detail) {
  std::vector<Layer>& layers = request.scene.layers;
  if (layers.empty()) return request;
  layers.insert(layers.begin(), Layer(layers.front()))->visible = false;  // it keeps the coordinates
  resources.keeps_failures = request.preview;
  for (Layer& layer : layers) {
    if (!layer.visible || !plan.is_paged(layer)) continue;
    detail.streamed = true;
    if (request.preview) detail.add_level(take_level(resources.residency(), request, layer));
    resources.page(layer.volume, axis_across(request, layer.volume));
  }
  return request;
}

int value_count(const Layer& layer) {
  const bool kept = layer.channels.mode == ChannelMode::Color && layer.style == LayerStyle::Image;
  return kept ? layer.volume.layout.channels : 1;
}

SliceJob make_slice_job(FrameResources& resources, const SliceRequest& request) {
  SliceJob job{.extent = {request.size, 1}, .background = request.scene.background, .line_width = request.line_width};
  for (const Layer* layer : visible_layers(request.scene)) {
    job.layers[job.layer_count++] = {resources.field(*layer, request.scene.sampler).field, place_plane(request, *layer),
                                     resources.paint(*layer),
                                     layer->style == LayerStyle::Image ? float(layer->contour_spacing) : 0};
  }
  return job;
}

ValuesJob make_values_job(FrameResources& resources, const SliceRequest& request, const Layer& layer,
                          int first_channel) {
  return {.extent = {request.size, 1},
          .field = resources.field(layer, request.scene.sampler, first_channel).field,
          .plane = place_plane(request, layer),
          .count = std::min(value_count(layer) - first_channel, 4)};
}

bool prepare_scene(Engine& engine, const Scene& scene, bool however_slow) {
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
    resources.draw_into(target, request.size, [&](std::uint32_t* pixels) {
      job.pixels = pixels;
      if (is_scalar_slice(job) && !detail.streamed) {
        resources.backend().run({ScalarSliceJob{job.extent, pixels, pack_color(job.background), job.layers[0]}}, stop);
      } else {
        run_sampling(resources, job);
      }
      draw_vectors(resources, paged, pixels);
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
