#include "core/engine/skipping_maps.hpp"

#include <bit>
#include <span>

#include "core/engine/map_updates.hpp"
#include "core/engine/transfer_tables.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

/// Small macrocells fit surfaces more closely, but their maps take up to 32 bytes for each, and longer to make.
int macrocell_edge(const Backend& backend, const PreparedTexture& texture) {
  if (texture.slots) return texture.slots->macrocell_edge;
  const glm::ivec3 counts = macrocell_counts(texture.texture->layout().dims, kSmallMacrocell);
  return backend.can_spare(32 * voxel_count(counts)) ? kSmallMacrocell : kLargeMacrocell;
}

/// Calls `fill` with the extent and the MapPart of whatever has changed in a texture since a map was last filled.
template <class Cell, class Fill>
const Cell* updated(FrameResources& resources, const PreparedTexture& texture, const MacrocellGrid& grid,
                    MacrocellMap& map, Fill fill) {
  const std::scoped_lock lock(map.mutex);
  if (!map.cells) map.cells = resources.allocate(voxel_count(grid.count) * sizeof(Cell));
  update_map(resources, texture, grid.count, int(grid.edge), map.version, fill);
  return contents<Cell>(map.cells);
}

/// A map that a `start` job fills, and a `Spread` job then carries along each axis.
template <class Spread, class Cell, class Start>
const Cell* spread_map(FrameResources& resources, const PreparedTexture& texture, const MacrocellGrid& grid,
                       MacrocellMap& map, Start start) {
  return updated<Cell>(resources, texture, grid, map, [&](glm::ivec3 extent, const MapPart& part) {
    Backend& backend = resources.backend();
    const std::size_t bytes = voxel_count(extent) * sizeof(Cell);
    Buffer from = resources.allocate(bytes);
    Buffer to = part.slots == nullptr ? map.cells : resources.allocate(bytes);
    backend.run({start(extent, part, contents<Cell>(from))});
    for (int axis = 0; axis < 3; ++axis) {
      const int length = (part.slots == nullptr ? extent : part.slot_size)[axis];
      backend.run({Spread{{extent, axis, length, contents<Cell>(from), contents<Cell>(to)}}});
      std::swap(from, to);
    }
    if (part.slots != nullptr) backend.run({ScatterJob{extent, part, sizeof(Cell), from.get(), map.cells.get()}});
  });
}

template <class Key>
MacrocellMap& held_map(FrameResources& resources, Cache<Key, MacrocellMap>& cache,
                       const std::type_identity_t<Key>& key) {
  return *resources.hold(cache.get(key, [] { return std::make_shared<MacrocellMap>(); }));
}

/// As MajorantJob::maxima.
std::vector<std::uint8_t> majorant_maxima(const std::vector<float>& alphas) {
  const std::size_t count = alphas.size();
  std::vector<std::uint8_t> maxima;
  for (const float alpha : alphas) {
    const float extinction = -std::log1p(-std::min(alpha, kDensestStep));
    const int code = (std::bit_cast<int>(extinction) - kMajorantBits) / (1 << kMajorantShift) + 1;
    maxima.push_back(alpha > 0 ? std::max(code, 1) : 0);
  }
  for (std::size_t half = 1; 2 * half <= count; half *= 2) {
    const std::size_t row = maxima.size() - count;
    for (std::size_t i = 0; i < count; ++i)
      maxima.push_back(std::max(maxima[row + i], maxima[row + std::min(i + half, count - 1)]));
  }
  return maxima;
}

}  // namespace

std::shared_ptr<PreparedRanges> macrocell_ranges(FrameResources& resources, PreparedTexture& texture,
                                                 const Field& field) {
  AddressModes edges = field.texture.address;  // one voxel out, only these two differ from clamping
  std::ranges::replace_if(
      edges, [](Address mode) { return mode != Address::Wrap && mode != Address::Border; }, Address::Clamp);
  const RangeKey key{
      field.filter == Filter::Cubic, edges, field.border, field.mode, field.channel, field.slope, field.intercept};
  const int edge = *texture.macrocell_edge.get(
      {}, [&] { return std::make_shared<int>(macrocell_edge(resources.backend(), texture)); });
  auto ranges = resources.hold(texture.ranges.get(key, [&] {
    auto made = std::make_shared<PreparedRanges>();
    made->grid = make_macrocell_grid(field.texture.size, edge);
    return made;
  }));
  updated<MacrocellRange>(
      resources, texture, ranges->grid, ranges->ranges, [&](glm::ivec3 extent, const MapPart& part) {
        resources.backend().run(
            {MacrocellRangeJob{extent, part, field, edge, contents<MacrocellRange>(ranges->ranges.cells)}});
      });
  return ranges;
}

const std::uint8_t* macrocell_distances(FrameResources& resources, const PreparedTexture& texture,
                                        PreparedRanges& ranges, const OccupancyKey& key, const PreparedTable& table) {
  return spread_map<DistanceJob, std::uint8_t>(resources, texture, ranges.grid,
                                               held_map(resources, ranges.distances, key),
                                               [&](glm::ivec3 extent, const MapPart& part, std::uint8_t* map) {
                                                 return OccupancyJob{extent,
                                                                     part,
                                                                     contents<MacrocellRange>(ranges.ranges.cells),
                                                                     key.test,
                                                                     key.level,
                                                                     table.view,
                                                                     contents<int>(table.opaque_before),
                                                                     map};
                                               });
}

const std::uint32_t* macrocell_peaks(FrameResources& resources, const PreparedTexture& texture, PreparedRanges& ranges,
                                     const Paint& paint) {
  return spread_map<SpreadPeaksJob, std::uint32_t>(
      resources, texture, ranges.grid,
      held_map(resources, ranges.peaks, {paint.style == LayerStyle::Image, paint.low, paint.inverse_width}),
      [&](glm::ivec3 extent, const MapPart& part, std::uint32_t* map) {
        return PeakJob{extent, part, contents<MacrocellRange>(ranges.ranges.cells), paint, map};
      });
}

const std::uint32_t* macrocell_majorants(FrameResources& resources, const PreparedLayer& layer) {
  PreparedRanges& ranges = *layer.ranges;
  const bool labels = layer.march.labelled();
  const TableKey key = labels ? TableKey{{}, layer.march.opacity} : layer.table;
  return spread_map<SpreadPeaksJob, std::uint32_t>(
      resources, *layer.texture, ranges.grid, held_map(resources, ranges.majorants, key),
      [&](glm::ivec3 extent, const MapPart& part, std::uint32_t* map) {
        const std::vector<float> alphas = labels ? std::vector{key.opacity} : transfer_table(resources, key)->alphas;
        return MajorantJob{extent,
                           part,
                           contents<MacrocellRange>(ranges.ranges.cells),
                           layer.march.table,
                           contents<std::uint8_t>(resources.upload(majorant_maxima(alphas))),
                           labels ? 0 : int(alphas.size()),
                           map};
      });
}

}  // namespace voxloupe
