#include "core/engine/atlas_layout.hpp"

#include <algorithm>

#include "core/kernel/bricks.hpp"

namespace voxloupe {
namespace {

constexpr int kFewestBrickSlots = 16;
constexpr int kUsualSide = 64;             // of a slot
constexpr int kLongestAtlas = 4096;        // so that its coordinates keep 11 bits of fraction
constexpr double kBytesPerMacrocell = 24;  // its range and its maps

glm::ivec3 slot_around(glm::ivec3 interior, int apron) { return (interior + 2 * apron + 7) / 8 * 8; }

double brick_count(glm::ivec3 dims, glm::ivec3 slot, int apron) {
  const glm::dvec3 along = glm::ceil(glm::dvec3(dims) / glm::dvec3(slot - 2 * apron));
  return along.x * along.y * along.z;
}

int most_slots_along(glm::ivec3 slot) { return kLongestAtlas / std::max(int(greatest(slot)), kUsualSide); }

/// The size of the fewest equal bricks that cover a volume, so that no thin ones are left over at its far faces.
glm::ivec3 equal_bricks(glm::ivec3 dims, double most_voxels) {
  constexpr int kLongestSide = 320;
  for (glm::ivec3 counts = (dims - 1) / kLongestSide + 1;;) {
    const glm::ivec3 size = (dims - 1) / counts + 1;
    if (double(voxel_count(size)) <= most_voxels) return size;
    ++counts[size.z == greatest(size) ? 2 : int(size.y >= size.x)];
  }
}

/// Large bricks lose less to their aprons and to the rays that cross them, and small ones fit a view more closely. So
/// bricks are large only where all of them fit. The atlas has room for `texels`, each of which is read as `read_bytes`.
glm::ivec3 slot_size(glm::ivec3 dims, const AtlasKey& key, double texels, double read_bytes) {
  constexpr double kEnoughSlots = 400;
  const auto room = [&](glm::ivec3 slot) {
    return std::min(texels / double(voxel_count(slot)), std::pow(most_slots_along(slot), 3));
  };
  if (key.tries_large_bricks && double(dims.x) * dims.y * dims.z < texels) {
    for (const double most_bytes : {32 << 20, 4 << 20}) {
      const glm::ivec3 slot = slot_around(equal_bricks(dims, most_bytes / read_bytes), key.apron);
      if (room(slot) >= 1.5 * brick_count(dims, slot, key.apron) + kMostLevels) return slot;
    }
  }
  for (int side = kUsualSide;; side /= 2) {
    const glm::ivec3 slot = glm::min(slot_around(glm::min(dims, side), key.apron), side);
    if (room(slot) >= kEnoughSlots || side / 2 < std::max(16, 5 * key.apron)) return slot;
  }
}

}  // namespace

AtlasLayout atlas_layout(const Volume& volume, const AtlasKey& key) {
  AtlasLayout layout{texture_layout(volume.layout, key.texture.selection.first_channel)};
  const auto texel_bytes = double(layout.slot.voxel_bytes());
  layout.macrocell_edge = texel_bytes > 1 ? 4 : 8;
  const double read_bytes = texel_bytes + (key.spline ? layout.slot.channels * double(sizeof(float)) : 0);
  const double map_bytes = layout.slot.channels * kBytesPerMacrocell / std::pow(layout.macrocell_edge, 3);
  const double texels = double(key.bytes) / (read_bytes + map_bytes);
  layout.slot.dims = slot_size(volume.layout.dims, key, texels, read_bytes);
  const double slots = texels / double(voxel_count(layout.slot.dims));
  if (slots < kFewestBrickSlots) {
    throw OutOfMemory(
        fmt::format("{}: {:.3g} MB are not enough memory to draw it in 3D", volume.name, double(key.bytes) / 1e6));
  }
  // Twice the finest level holds all levels, however they are cut.
  const double bricks = brick_count(volume.layout.dims, layout.slot.dims, key.apron);
  const int most_along = most_slots_along(layout.slot.dims);
  const int count = int(std::min({slots, 2 * bricks + most_along, std::pow(most_along, 3), double(kMostSlots)}));
  layout.counts.x = (count - 1) / (most_along * most_along) + 1;
  layout.counts.y = (count / layout.counts.x - 1) / most_along + 1;
  layout.counts.z = count / layout.counts.x / layout.counts.y;
  return layout;
}

}  // namespace voxloupe
