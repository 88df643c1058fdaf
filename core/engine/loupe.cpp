#include "core/engine/loupe.hpp"

#include "core/engine/binder.hpp"
#include "core/engine/slice.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {
namespace {

// Voxels farther than this change the spline by less than a float resolves.
constexpr int kSplineReach = 14;

/// The cubic filter at a position in texels, from a copy of its surroundings.
std::vector<float> local_cubic(Layer layer, const TextureView& view, float border, glm::vec3 position) {
  Box box = layer.volume.layout.box();
  for (int axis = 0; axis < 3; ++axis) {
    const Address mode = view.address[axis];
    const auto size = float(view.size[axis]);
    float& p = position[axis];
    if (mode == Address::Wrap) p = glm::mod(p, size);
    if (mode == Address::Mirror) p = size - std::abs(glm::mod(p, 2 * size) - size);
    const int nearest = glm::clamp(int(p), 0, view.size[axis] - 1);
    if (mode == Address::Wrap && (nearest < kSplineReach || nearest + kSplineReach >= view.size[axis])) continue;
    box.begin[axis] = std::max(nearest - kSplineReach, 0);
    box.end[axis] = std::min(nearest + kSplineReach + 1, view.size[axis]);
  }
  Volume& volume = layer.volume;
  volume.layout.dims = box.size();
  const auto memory = std::make_shared<MemorySource>(volume.layout);
  volume.source->read(box, std::exchange(layer.frame, 0), memory->data());
  volume.source = memory;
  volume.geometry = {};
  const glm::dvec3 voxel = glm::dvec3(position) - glm::dvec3(box.begin) - 0.5;
  Engine host(choose_backend({BackendChoice::Cpu}).backend);
  return sample_points(host, layer, {Filter::Cubic, view.address, Space::World, border}, {&voxel, 1});
}

}  // namespace

LoupeReading inspect_point(Engine& engine, const Layer& layer, const Volume& base, const Sampler& sampler,
                           glm::dvec3 point) {
  Layer image = layer;
  image.style = LayerStyle::Image;
  // The same fetch, described in the coordinates that the texture is read with.
  Sampler direct{Filter::Point, effective_address(sampler),
                 reads_normalized(sampler) ? Space::Normalized : Space::Texel, sampler.border};
  const glm::dvec3 p = transform_point(field_from_space(layer.volume, base, sampler), point);
  Binder binder(engine);
  const Field field = binder.field(image, direct).field;
  const Footprint cell = linear_footprint(field.texture, p);
  LoupeReading reading{p, field.texture.normalized, direct.address, is_empty(field, p), cell.fraction};

  std::array<glm::dvec3, 8> centres;
  for (int corner = 0; corner < 8; ++corner) centres[corner] = glm::dvec3(cell.texel(corner)) + 0.5;
  const AddressModes bordered{Address::Border, Address::Border, Address::Border};
  const std::vector<float> texels =
      sample_points(engine, image, {Filter::Point, bordered, Space::Texel, sampler.border}, centres);
  const int count = value_count(image);
  for (int corner = 0; corner < 8; ++corner) {
    const auto first = texels.begin() + corner * count;
    reading.corners[corner] = {cell.texel(corner), cell.weight[corner], {first, first + count}};
  }
  for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact}) {
    direct.filter = filter;
    reading.filtered[int(filter)] = sample_points(engine, image, direct, {&p, 1});
  }
  reading.filtered[int(Filter::Cubic)] =
      local_cubic(image, field.texture, sampler.border, near_texel_position(field.texture, p));
  return reading;
}

}  // namespace voxloupe
