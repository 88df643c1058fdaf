#include "core/engine/atlas_layout.hpp"

#include <algorithm>

#include "core/kernel/bricks.hpp"

namespace voxloupe {
namespace {

constexpr int kFewestBrickSlots = 16;
constexpr int kUsualSide = 64;             // of a slot
constexpr int kLongestAtlas = 4096;        // so that its coordinates keep 11 bits of fraction
constexpr double kBytesPerMacrocell = 24;  // its range and its maps

}  // namespace

AtlasLayout atlas_layout(const Volume& volume, const AtlasKey& key) {
  constexpr double kEnoughSlots = 400;
  AtlasLayout layout{texture_layout(volume.layout, key.texture.selection.first_channel)};
  const auto texel_bytes = double(layout.slot.voxel_bytes());
  layout.macrocell_edge = texel_bytes > 1 ? 4 : 8;
  const double each = texel_bytes + (key.spline ? layout.slot.channels * double(sizeof(float)) : 0) +
                      layout.slot.channels * kBytesPerMacrocell / std::pow(layout.macrocell_edge, 3);
  double slots = 0;
  double bricks = 0;  // of the finest level
  // Large bricks lose less to their aprons and to the rays that cross them, and small ones fit a view more closely.
  for (int side = key.tries_large_bricks ? 2 * kUsualSide : kUsualSide;; side /= 2) {
    layout.slot.dims = glm::min((glm::min(volume.layout.dims, side) + 2 * key.apron + 7) / 8 * 8, side);
    slots = double(key.bytes) / each / double(voxel_count(layout.slot.dims));
    const glm::dvec3 along = glm::ceil(glm::dvec3(volume.layout.dims) / glm::dvec3(layout.slot.dims - 2 * key.apron));
    bricks = along.x * along.y * along.z;
    const double enough = side > kUsualSide ? 1.5 * bricks + kMostLevels : kEnoughSlots;
    if (slots >= enough || side / 2 < std::max(16, 5 * key.apron)) break;
  }
  if (slots < kFewestBrickSlots) {
    throw OutOfMemory(
        fmt::format("{}: {:.3g} MB are not enough memory to draw it in 3D", volume.name, double(key.bytes) / 1e6));
  }
  // Twice the finest level holds all levels, however they are cut.
  const int most_along = kLongestAtlas / std::max(int(greatest(layout.slot.dims)), kUsualSide);
  const int count = int(std::min({slots, 2 * bricks + most_along, std::pow(most_along, 3), double(kMostSlots)}));
  layout.counts.x = (count - 1) / (most_along * most_along) + 1;
  layout.counts.y = (count / layout.counts.x - 1) / most_along + 1;
  layout.counts.z = count / layout.counts.x / layout.counts.y;
  return layout;
}

}  // namespace voxloupe
