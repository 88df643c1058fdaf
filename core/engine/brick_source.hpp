#pragma once

// A volume's bricks on the host. brick_source.cpp cuts the levels into them, and brick_reading.cpp reads them.

#include <span>

#include "core/engine/atlas_layout.hpp"
#include "core/engine/pyramid.hpp"
#include "core/kernel/bricks.hpp"

namespace voxloupe {

struct LoadedBrick {
  BrickKey key;
  glm::ivec3 inside;  // how far its texels lie within the volume; the rest pad a brick at a far face
  std::vector<std::byte> texels;
  std::vector<std::byte> coefficients;
  bool is_constant = false;
  std::string failure;  // why it has no texels
};

/// It holds the volume, and is made for each use.
class BrickSource {
 public:
  BrickSource(const Volume& volume, const AtlasKey& key);

  const AtlasLayout& layout() const { return layout_; }
  /// The last is small, and is never evicted.
  int level_count() const { return int(levels_.size()); }
  Detail::Level describe(int level) const;
  /// The table's levels and sizes, for a scene whose unit has this length in the world.
  BrickTable table(double unit) const;
  /// Those of the last level if they are quick to read, and otherwise none.
  std::vector<BrickKey> first_bricks() const;
  /// The map that takes the unit cube to a brick in the world.
  glm::dmat4 world_from_brick(BrickKey key) const;

  /// Coarse levels first, and then the nearer to the eye, which is in the volume's texel coordinates. Bricks that read
  /// the same chunks or rows stay together.
  void sort(std::vector<BrickKey>& keys, glm::dvec3 eye) const;
  /// How many of the first sorted keys make a batch that keeps all threads busy for some tens of milliseconds.
  std::size_t batch_size(std::span<const BrickKey> keys) const;
  /// Begins to fetch a batch of sorted keys, and some of those that follow it.
  void prefetch(std::span<const BrickKey> keys, std::size_t batch) const;
  /// A failure is thrown or, if `keeps_failures`, is noted in its brick.
  /// `take` gets each brick on the thread that has read it.
  void read(std::span<const BrickKey> keys, bool keeps_failures, const std::stop_token& stop,
            const std::function<void(const LoadedBrick&)>& take) const;

 private:
  struct Level : PyramidLevel {
    glm::dvec3 scale;  // from the volume's texel coordinates to those of the bricks
    glm::dvec3 offset;
    glm::ivec3 first;   // the level's voxel at which its bricks begin
    glm::ivec3 counts;  // of its bricks
    glm::ivec3 tile;    // the bricks that are best read together
  };

  Level placed(PyramidLevel level) const;
  void add_computed_levels();
  /// With its apron, in the voxels of its level.
  Box box_of(BrickKey key) const;
  /// The keys, cut into rows of neighbours that one read serves.
  std::vector<std::span<const BrickKey>> runs_of(std::span<const BrickKey> keys) const;
  void decode_chunks(std::span<const BrickKey> keys, const std::stop_token& stop) const;
  void read_run(std::span<const BrickKey> run, LoadedBrick* bricks, const std::stop_token& stop) const;

  Volume volume_;
  AtlasKey key_;
  AtlasLayout layout_;
  glm::ivec3 interior_;
  std::vector<Level> levels_;
  int first_level_ = 0;  // the index in the pyramid of levels_[0]
};

}  // namespace voxloupe
