#include "core/io/zarr/pyramid_plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/zarr/own_attributes.hpp"
#include "core/support/grid.hpp"

namespace voxloupe::io::zarr {
namespace {

constexpr int kLongestLastSide = 128;

/// As near to a cube as the level allows. Small chunks suit slices, but would make millions of files of a huge level.
glm::ivec3 chunk_for(const VoxelLayout& layout) {
  constexpr std::size_t kMostBytes = 8 << 20;  // of all channels
  const std::size_t side = voxel_count(layout.dims) > std::size_t{1} << 32 ? 128 : 64;
  const std::size_t most = std::min(side * side * side, kMostBytes / layout.voxel_bytes());
  glm::ivec3 chunk(1);
  for (bool grown = true; std::exchange(grown, false);) {
    for (int axis = 0; axis < 3; ++axis) {
      const glm::ivec3 larger = glm::min(chunk + chunk * unit_step(axis), layout.dims);
      if (larger == chunk || voxel_count(larger) > most) continue;
      chunk = larger;
      grown = true;
    }
  }
  return chunk;
}

/// An axis whose voxels are long waits for the others to catch up, but not for ever.
glm::ivec3 halving_of(const Volume& level, std::size_t number) {
  constexpr std::size_t kMostWaits = 8;
  const glm::dvec3 spacing = level.geometry.spacing();
  const glm::bvec3 can_halve = glm::greaterThan(level.layout.dims, glm::ivec3(1));
  const glm::dvec3 open = glm::mix(glm::dvec3(HUGE_VAL), spacing, can_halve);
  const double longest = number < kMostWaits ? 1.5 * std::min({open.x, open.y, open.z}) : HUGE_VAL;
  return 1 + glm::ivec3(can_halve && glm::lessThanEqual(spacing, glm::dvec3(longest)));
}

}  // namespace

std::vector<PlannedLevel> plan_pyramid(const Volume& volume) {
  Volume level = volume;
  level.geometry.world_from_voxel = without_directions(volume.geometry);
  std::vector<PlannedLevel> levels;
  do {
    const glm::ivec3 factor = levels.empty() ? glm::ivec3(1) : halving_of(level, levels.size());
    const Reduction reduction{level.layout.box(), factor, volume.holds_labels};
    level = reduced(level, reduction);
    levels.push_back({reduction, chunk_for(level.layout), level.geometry.world_from_voxel});
  } while (glm::any(glm::greaterThan(level.layout.dims, glm::ivec3(kLongestLastSide))));
  return levels;
}

}  // namespace voxloupe::io::zarr
