#include "core/engine/pyramid.hpp"

#include <algorithm>
#include <bit>

#include "core/scene/sampler.hpp"
#include "core/volume/reduced.hpp"

namespace voxloupe {

Volume level_volume(const Volume& volume, const StoredLevel& stored) {
  Volume level = volume;
  level.layout.dims = stored.dims;
  level.source = stored.source;
  glm::dmat4& matrix = level.geometry.world_from_voxel;
  matrix[3] = volume.geometry.world_from_texel() * glm::dvec4(stored.offset + stored.scale / 2.0, 1);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= stored.scale[axis];
  return level;
}

std::vector<PyramidLevel> stored_levels(const Volume& volume) {
  std::vector<PyramidLevel> levels{{.volume = volume, .chunk = volume.source->chunk_size()}};
  for (const StoredLevel& stored : volume.source->levels())
    levels.push_back({.volume = level_volume(volume, stored), .chunk = stored.source->chunk_size()});
  return levels;
}

PyramidLevel halved_level(const PyramidLevel& base, const PyramidLevel& last, bool picks) {
  const glm::dvec3 spacing = last.volume.geometry.spacing();
  const glm::ivec3 dims = last.volume.layout.dims;
  double finest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (dims[axis] > 1) finest = std::min(finest, spacing[axis]);
  }
  glm::ivec3 factor = last.spans;
  for (int axis = 0; axis < 3; ++axis) {
    if (dims[axis] > 1 && spacing[axis] < 1.5 * finest) factor[axis] *= 2;
  }
  return {reduced(base.volume, {base.volume.layout.box(), factor, picks}),
          picks && base.chunk.x == 0 ? glm::ivec3(factor.x, 1, 1) : factor, factor, base.chunk};
}

glm::dmat4 level_from_volume(const Volume& level, const Volume& volume) {
  return texel_from_space(level, Space::World) * volume.geometry.world_from_texel();
}

double resolution_of(const Volume& level, const Volume& volume) {
  const glm::dvec3 spacing = level.geometry.spacing();
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (spacing[axis] > 1.001 * volume.geometry.spacing()[axis]) longest = std::max(longest, spacing[axis]);
  }
  return longest;
}

float stride_of(const Volume& level, double unit) {
  return float(std::bit_floor(unsigned(std::clamp(1.001 * level.geometry.smallest_spacing() / unit, 1.0, 0x1p16))));
}

Detail::Level describe_level(int index, const Volume& level, const Volume& volume) {
  return {index, level.geometry.spacing() / volume.geometry.spacing()};
}

}  // namespace voxloupe
