#include "core/engine/slice_job.hpp"

#include <algorithm>

#include "core/engine/slice.hpp"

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

}  // namespace voxloupe
