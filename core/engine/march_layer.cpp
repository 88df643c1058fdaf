#include "core/engine/march_layer.hpp"

#include <algorithm>

#include "core/engine/skipping_maps.hpp"
#include "core/engine/transfer_tables.hpp"
#include "core/scene/layer_look.hpp"
#include "core/scene/shown_values.hpp"

namespace voxloupe {
namespace {

/// A picture of MIPs alone projects the red, green and blue of a colour apart, each with its own peaks.
void prepare_channel_peaks(FrameResources& resources, PreparedTexture& texture, MarchLayer& march) {
  Field field = march.field;
  field.mode = ChannelMode::Single;
  for (field.channel = 0; field.channel < march.channels_read(); ++field.channel) {
    const auto ranges = macrocell_ranges(resources, texture, field);
    march.macrocells.grid = ranges->grid;
    march.macrocells.peaks[field.channel] = macrocell_peaks(resources, texture, *ranges, march.paint);
  }
}

/// An isosurface's object lies on the side of the level that most of the volume's corners are not on. With half of
/// them on each side, it lies below a level of 0, as that of a distance field does, and above any other.
bool object_is_below(const Layer& layer, PreparedTexture& texture, const Field& field) {
  const auto levels = texture.corner_levels.get({field.mode, field.channel, field.slope, field.intercept}, [&] {
    auto read = std::make_shared<std::vector<double>>();
    const Volume coarsest = stored_levels(layer.volume).back().volume;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 voxel = cell_corner(corner) * (coarsest.layout.dims - 1);
      read->push_back(read_reduced(coarsest, layer.channels, {voxel, voxel + 1}, layer.frame).front());
    }
    return read;
  });
  const auto high = std::ranges::count_if(*levels, [&](double level) { return level >= layer.level; });
  const auto low = std::ranges::count_if(*levels, [&](double level) { return level < layer.level; });
  return high == low ? high > 0 && layer.level == 0 : high > low;
}

}  // namespace

Sampler marching_sampler(const Layer& layer, Sampler sampler) {
  sampler.address = layer.style == LayerStyle::Image ? effective_address(sampler) : AddressModes{};
  sampler.space = Space::World;
  return sampler;
}

glm::dmat4 SceneSpace::world_from_scene() const {
  glm::dmat4 matrix{glm::dmat3(unit)};
  matrix[3] = glm::dvec4(origin, 1);
  return matrix;
}

SceneBox SceneSpace::box(const glm::dmat4& coordinates_from_world, glm::dvec3 size) const {
  const glm::dmat4 matrix = coordinates_from_world * world_from_scene();
  return {glm::dmat3(matrix), matrix[3], size};
}

unsigned long long clamped_object(FrameResources& resources, std::shared_ptr<const Texture> texture, Filter filter) {
  const TextureView view = resources.field(std::move(texture), {}).texture;
  return filter == Filter::Point ? view.nearest : view.linear;
}

double fetches_per_sample(const MarchLayer& layer) {
  const Filter filter = layer.field.filter;
  return layer.channels_read() * (filter == Filter::Cubic ? 12 : (filter == Filter::Exact ? 6 : 1));
}

PreparedLayer prepare_layer(FrameResources& resources, const Layer& given, const RenderRequest& request,
                            const SceneSpace& space) {
  Layer layer = thresholded_in_3d(given);
  const RenderStyle& style = request.style;
  const Sampler sampler = marching_sampler(layer, request.scene.sampler);
  const BoundAtlas* atlas = resources.atlas_of(layer);
  const BoundField bound = atlas != nullptr ? resources.atlas_field(layer, sampler) : resources.field(layer, sampler);
  PreparedTexture& texture = *bound.prepared;
  RenderMode mode = style.mode_of(layer);
  if (style.path.enabled && std::exchange(mode, RenderMode::Dvr) == RenderMode::Iso &&
      layer.style == LayerStyle::Image) {
    // To paths, what an isosurface encloses is a solid.
    const float below = object_is_below(layer, texture, bound.field) ? 1 : 0;
    layer.transfer = {{{layer.level, layer.surface_color, below}, {layer.level, layer.surface_color, 1 - below}}};
    layer.boundaries = 0;
  }
  const double step = style.step * space.unit / layer.volume.geometry.smallest_spacing();
  // A voxel just on the level is at or above it, even where scaling the texel has rounded it down.
  const double slack = 1e-6 * std::max(std::abs(layer.level), std::abs(layer.volume.scale.intercept));
  const bool labels = layer.style != LayerStyle::Image;
  const bool smooth_labels = labels && sampler.filter != Filter::Point && mode != RenderMode::Mip;
  PreparedLayer prepared{
      .march = {.field = bound.field,
                .bricks = atlas != nullptr ? atlas->table : nullptr,
                .paint = resources.paint(layer),
                .clamped =
                    clamped_object(resources, texture.texture, smooth_labels ? Filter::Linear : bound.field.filter),
                .box = space.box(texel_from_space(layer.volume, Space::World), layer.volume.layout.dims),
                .step = float(step),
                .stride = stride_of(layer.volume, space.unit),
                .opacity = saturate_unit(layer.opacity),
                .level = float(layer.level - slack),
                .surface_color = pack_color30(layer.surface_color),
                .mode = mode,
                .smooth_labels = smooth_labels,
                .has_edges =
                    std::ranges::any_of(bound.field.texture.address,
                                        [](Address edge) { return edge != Address::None && edge != Address::Clamp; })},
      .table = {layer.transfer, layer.opacity, step},
      .texture = bound.prepared};
  MarchLayer& march = prepared.march;

  using Test = OccupancyJob::Test;
  OccupancyKey occupancy{Test::Labelled};
  std::shared_ptr<PreparedTable> table;
  double value_range = std::max(layer.window.high - layer.window.low, std::abs(layer.level));
  if (march.labelled()) {
    march.paint.inverse_width = 0;  // so that no label hides the macrocells of a higher one from a MIP
    if (march.mode == RenderMode::Dvr) march.opacity = float(1 - std::pow(1 - march.opacity, step));
  } else if (march.mode == RenderMode::Dvr) {
    table = transfer_table(resources, prepared.table);
    march.table = table->view;
    prepared.densest = std::ranges::max(table->alphas);
    if (table->finest > 0) value_range = table->finest;
    occupancy = {Test::Opaque, 0, prepared.table};
  } else if (march.mode == RenderMode::Iso) {
    march.object_below = object_is_below(layer, texture, march.field);
    occupancy = {march.object_below ? Test::Below : Test::Above, march.level};
  }
  march.gradient_scale = value_range > 1e-38 ? float(1 / value_range) : 1;
  if (table && layer.boundaries > 0) march.boundary_scale = float(0.5 / layer.boundaries / march.gradient_scale);

  if (style.marching == Marching::Plain && !style.path.enabled) return prepared;
  if (march.colored() && is_projection(request)) {
    prepare_channel_peaks(resources, texture, march);
    return prepared;
  }
  prepared.ranges = macrocell_ranges(resources, texture, march.field);
  march.macrocells.grid = prepared.ranges->grid;
  if (march.mode == RenderMode::Mip) {
    march.macrocells.peaks[0] = macrocell_peaks(resources, texture, *prepared.ranges, march.paint);
  } else {
    march.macrocells.distances =
        macrocell_distances(resources, texture, *prepared.ranges, occupancy, table ? *table : PreparedTable{});
  }
  return prepared;
}

}  // namespace voxloupe
