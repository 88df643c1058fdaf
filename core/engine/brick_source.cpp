#include "core/engine/brick_source.hpp"

#include <algorithm>

#include "core/engine/atlas_layout.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {

BrickSource::BrickSource(const Volume& volume, const AtlasKey& key)
    : volume_(volume), key_(key), layout_(atlas_layout(volume, key)), interior_(layout_.slot.dims - 2 * key.apron) {
  for (PyramidLevel& level : stored_levels(volume)) levels_.push_back(placed(std::move(level)));
  add_computed_levels();
  // Levels that a brick's key cannot number are finer than floats could place a ray in.
  const auto too_long = [](const Level& level) { return greatest(level.counts) > kMostBricksAlong; };
  while (level_count() > kMostLevels || too_long(levels_.front())) {
    levels_.erase(levels_.begin());
    ++first_level_;
  }
}

BrickSource::Level BrickSource::placed(PyramidLevel level) const {
  const glm::dmat4 matrix = level_from_volume(level.volume, volume_);
  const glm::dvec3 scale(matrix[0].x, matrix[1].y, matrix[2].z);
  const glm::dvec3 first = glm::floor(glm::dvec3(matrix[3]) + 1e-6);
  const glm::dvec3 offset = glm::dvec3(matrix[3]) - first;
  const glm::dvec3 end = glm::dvec3(volume_.layout.dims) * scale + offset;
  glm::ivec3 tile = glm::clamp(2 * level.chunk / level.spans / interior_, 1, 64);
  if (level.chunk.x == 0) tile.x = std::max(16 / level.spans.x, 1);
  return {std::move(level),
          scale,
          offset,
          first,
          glm::clamp(glm::ceil(end / glm::dvec3(interior_) - 1e-6), 1.0, 0x1p30),
          tile};
}

// A level that is worked out from a large one takes as long as reading that. So few of those are made, and a draft of
// picked voxels shows meanwhile.
void BrickSource::add_computed_levels() {
  const Level base = levels_.back();
  const bool is_slow = base.volume.layout.frame_bytes() > kStreamedBytes;
  const auto bricks = [](const Level& level) { return double(level.counts.x) * level.counts.y * level.counts.z; };
  const auto can_halve = [](const Level& level) { return level.volume.layout.dims != glm::ivec3(1); };
  const double voxels_each = double(voxel_count(interior_));
  const double most_pinned = std::min(layout_.slot_count() / 8.0, std::max(0x1p23 / voxels_each, 1.0));
  const double most_last = is_slow ? std::min(layout_.slot_count() / 2.0, 0x1p28 / voxels_each) : most_pinned;
  while (bricks(levels_.back()) > most_last && can_halve(levels_.back()))
    levels_.push_back(placed(halved_level(base, levels_.back(), key_.picks)));
  if (!is_slow || !can_halve(levels_.back())) return;
  Level draft = placed(halved_level(base, levels_.back(), true));
  while (bricks(draft) > most_pinned && can_halve(draft)) draft = placed(halved_level(base, draft, true));
  draft.is_draft = true;
  levels_.push_back(draft);
}

Detail::Level BrickSource::describe(int level) const {
  return describe_level(first_level_ + level, levels_[level].volume, volume_);
}

BrickTable BrickSource::table(double unit) const {
  BrickTable table{.geometry = {.interior = interior_,
                                .apron = float(key_.apron),
                                .inverse_interior = 1.0 / glm::dvec3(interior_),
                                .slot_size = layout_.slot.dims,
                                .size = volume_.layout.dims,
                                .inset = std::ranges::count(key_.address, Address::Clamp) == 3 ? 0 : 0.004F,
                                .spacing = volume_.geometry.spacing() / unit},
                   .level_count = level_count()};
  float coarser_from = 0;
  for (int i = 0; i < level_count(); ++i) {
    const Level& level = levels_[i];
    const bool is_last = i + 1 == level_count();
    if (is_last || (levels_[i + 1].is_draft && !key_.draft)) {
      coarser_from = INFINITY;
    } else if (!key_.draft) {
      coarser_from = std::max(coarser_from, float(resolution_of(levels_[i + 1].volume, volume_) / unit));
    }
    table.levels[i] = {level.scale,
                       1.0 / level.scale,
                       level.offset,
                       level.counts - 1,
                       glm::vec3(level.scale) / greatest(level.scale),
                       coarser_from,
                       stride_of(level.volume, unit),
                       is_last || level.spans == glm::ivec3(1)};
  }
  return table;
}

std::vector<BrickKey> BrickSource::first_bricks() const {
  const Level& last = levels_.back();
  std::vector<BrickKey> keys;
  if (last.is_draft && last.chunk.x > 0) return keys;
  for (std::size_t i = 0; i < voxel_count(last.counts); ++i)
    keys.push_back(brick_key(place_of(i, last.counts), level_count() - 1));
  return keys;
}

Box BrickSource::box_of(BrickKey key) const {
  const glm::ivec3 begin = levels_[brick_level(key)].first + brick_place(key) * interior_ - key_.apron;
  return {begin, begin + layout_.slot.dims};
}

glm::dmat4 BrickSource::world_from_brick(BrickKey key) const {
  const Volume& level = levels_[brick_level(key)].volume;
  const Box box = box_of(key);
  return world_from_box(level,
                        {glm::max(box.begin + key_.apron, 0), glm::min(box.end - key_.apron, level.layout.dims)});
}

}  // namespace voxloupe
