#include "core/engine/loupe.hpp"

#include "core/engine/frame_resources.hpp"
#include "core/engine/slice.hpp"

namespace voxloupe {

LoupeReading inspect_point(Engine& engine, const Layer& layer, const Volume& base, const Sampler& sampler,
                           glm::dvec3 point) {
  Layer image = layer;
  image.style = LayerStyle::Image;
  // The same fetch, described in the coordinates that the texture is read with.
  Sampler direct{Filter::Point, effective_address(sampler),
                 reads_normalized(sampler) ? Space::Normalized : Space::Texel, sampler.border};
  const glm::dvec3 p = transform_point(field_from_space(layer.volume, base, sampler), point);
  const Field field = describe_field(engine.backend(), image, direct);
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
  // One point is not worth the spline of a whole volume.
  FrameResources pages(engine);
  pages.page(image.volume);
  direct.filter = Filter::Cubic;
  reading.filtered[int(Filter::Cubic)] = sample_points(pages, image, direct, {&p, 1});
  return reading;
}

}  // namespace voxloupe
