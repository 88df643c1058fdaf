#include "core/engine/march_layer.hpp"

#include <algorithm>

#include "core/engine/transfer_tables.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

/// Small bricks fit surfaces more closely, but their maps take up to 24 bytes for each, and longer to make.
int brick_edge(Backend& backend, glm::ivec3 size) {
  return backend.spare_memory() > 64 * voxel_count(brick_counts(size, kSmallBrick)) ? kSmallBrick : kLargeBrick;
}

std::shared_ptr<PreparedRanges> brick_ranges(Binder& binder, const BoundField& bound) {
  const Field& field = bound.field;
  AddressModes edges = field.texture.address;  // one voxel out, only these two differ from clamping
  std::ranges::replace_if(
      edges, [](Address mode) { return mode != Address::Wrap && mode != Address::Border; }, Address::Clamp);
  const RangeKey key{
      field.filter == Filter::Cubic, edges, field.border, field.mode, field.channel, field.slope, field.intercept};
  return bound.prepared->ranges.get(key, [&] {
    auto made = std::make_shared<PreparedRanges>();
    const int edge = brick_edge(binder.backend(), field.texture.size);
    const glm::ivec3 count = brick_counts(field.texture.size, edge);
    made->grid = {count, count - 1, edge, 1.0F / edge};
    made->ranges = binder.allocate(voxel_count(made->grid.count) * sizeof(BrickRange));
    binder.backend().run({BrickRangeJob{made->grid.count, field, edge, contents<BrickRange>(made->ranges)}});
    return made;
  });
}

/// A map that `start` fills, and a `Spread` job then carries along each axis.
template <class Spread, class Cell, class Start>
Buffer spread_map(Binder& binder, glm::ivec3 count, Start start) {
  Backend& backend = binder.backend();
  Buffer from = binder.allocate(voxel_count(count) * sizeof(Cell));
  Buffer to = binder.allocate(voxel_count(count) * sizeof(Cell));
  backend.run({start(contents<Cell>(from))});
  for (int axis = 0; axis < 3; ++axis) {
    backend.run({Spread{{count, axis, contents<Cell>(from), contents<Cell>(to)}}});
    std::swap(from, to);
  }
  return from;
}

Buffer brick_distances(Binder& binder, PreparedRanges& ranges, const OccupancyKey& key, const TransferTable& table) {
  return ranges.distances.get(key, [&] {
    return spread_map<DistanceJob, std::uint8_t>(binder, ranges.grid.count, [&](std::uint8_t* map) {
      return OccupancyJob{ranges.grid.count, contents<BrickRange>(ranges.ranges), key.test, key.level, table, map};
    });
  });
}

Buffer brick_peaks(Binder& binder, PreparedRanges& ranges, const Paint& paint) {
  return ranges.peaks.get({paint.style == LayerStyle::Image, paint.low, paint.inverse_width}, [&] {
    return spread_map<SpreadPeaksJob, std::uint32_t>(binder, ranges.grid.count, [&](std::uint32_t* map) {
      return PeakJob{ranges.grid.count, contents<BrickRange>(ranges.ranges), paint, map};
    });
  });
}

OccupancyKey occupancy_key(const Layer& layer, RenderMode mode, const TableKey& table) {
  using Test = OccupancyJob::Test;
  if (layer.style != LayerStyle::Image) return {Test::Labelled};
  return mode == RenderMode::Dvr ? OccupancyKey{Test::Opaque, 0, table}
                                 : OccupancyKey{Test::Crosses, float(layer.level)};
}

}  // namespace

glm::dmat4 SceneSpace::world_from_scene() const {
  glm::dmat4 matrix{glm::dmat3(unit)};
  matrix[3] = glm::dvec4(origin, 1);
  return matrix;
}

SceneBox SceneSpace::box(const glm::dmat4& coordinates_from_world, glm::dvec3 size) const {
  const glm::dmat4 matrix = coordinates_from_world * world_from_scene();
  return {glm::dmat3(matrix), matrix[3], size};
}

PreparedLayer prepare_layer(Binder& binder, const Layer& layer, const RenderRequest& request, const SceneSpace& space) {
  const RenderStyle& style = request.style;
  // Rays are marched in texel coordinates wherever the address modes allow it.
  Sampler sampler = request.scene.sampler;
  sampler.address = effective_address(sampler);
  sampler.space = Space::World;
  const BoundField bound = binder.field(layer, sampler);
  // A reduced volume fills the original's box, and is as opaque.
  const ReducedSource* level = reduced_source(layer.volume);
  const glm::dvec3 end = level != nullptr ? level->end() : glm::dvec3(layer.volume.layout.dims);
  const double spacing = (level != nullptr ? level->original() : layer.volume).geometry.smallest_spacing();
  MarchLayer march{.field = bound.field,
                   .box = space.box(texel_from_space(layer.volume, Space::World), end),
                   .paint = binder.paint(layer),
                   .level = float(layer.level),
                   .surface_color = layer.surface_color};

  double value_range = std::max(layer.window.high - layer.window.low, std::abs(layer.level));
  TableKey table_key{layer.transfer, layer.opacity, style.step * space.unit / spacing};
  if (layer.style != LayerStyle::Image) table_key.transfer = {{{0, {}, 0}, {1, {}, layer.opacity}}};
  float densest = 1;
  if (style.mode == RenderMode::Dvr) {
    const auto table = transfer_table(binder, table_key);
    march.table = table->view;
    densest = table->densest;
    if (table->finest > 0) value_range = table->finest;
  }
  march.gradient_scale = value_range > 1e-38 ? float(1 / value_range) : 1;

  if (style.marching == Marching::Plain) return {march, table_key, densest, bound.prepared, nullptr};
  const auto ranges = binder.hold(brick_ranges(binder, bound));
  march.bricks.grid = ranges->grid;
  if (style.mode == RenderMode::Mip) {
    march.bricks.peaks = contents<std::uint32_t>(binder.hold(brick_peaks(binder, *ranges, march.paint)));
  } else {
    const OccupancyKey key = occupancy_key(layer, style.mode, table_key);
    march.bricks.distances = contents<std::uint8_t>(binder.hold(brick_distances(binder, *ranges, key, march.table)));
  }
  return {march, table_key, densest, bound.prepared, ranges};
}

}  // namespace voxloupe
