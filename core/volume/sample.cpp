#include "core/volume/sample.hpp"

#include <algorithm>
#include <utility>

#include "core/volume/reduced.hpp"
#include "core/volume/rows.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kLocalSampleBytes = 32 << 20;
constexpr std::size_t kRemoteSampleBytes = 8 << 20;

/// `counts` of a volume's chunks along each axis, at even distances from its first to its last.
class MosaicSource final : public VoxelSource {
 public:
  MosaicSource(Volume whole, glm::ivec3 tile, glm::ivec3 counts)
      : whole_(std::move(whole)), tile_(tile), counts_(counts) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const std::size_t voxel = whole_.layout.voxel_bytes();
    std::vector<std::byte> voxels;
    for_each_tile(box, [&](const Box& part, const Box& original) {
      if (part == box) return whole_.source->read(original, frame, out);
      voxels.resize(voxel_count(part.size()) * voxel);
      whole_.source->read(original, frame, voxels.data());
      copy_box(part, voxel, voxels.data(), part, out, box);
    });
  }

  glm::ivec3 chunk_size() const override { return tile_; }
  bool is_remote() const override { return whole_.source->is_remote(); }

  void prefetch(const Box& box, int frame) const override {
    for_each_tile(box, [&](const Box&, const Box& original) { whole_.source->prefetch(original, frame); });
  }

 private:
  /// Calls `function` with each tile's part of a box, and with where that lies in the whole volume.
  template <class Function>
  void for_each_tile(const Box& box, Function function) const {
    const Tiling tiles(box, tile_);
    const glm::i64vec3 last_chunk = whole_.layout.dims / tile_ - 1;
    for (std::size_t i = 0; i < tiles.count(); ++i) {
      const Box part = tiles.box(i);
      const glm::ivec3 at = part.begin / tile_;
      glm::ivec3 chunk;
      for (int axis = 0; axis < 3; ++axis) {
        chunk[axis] = int(counts_[axis] > 1 ? last_chunk[axis] * at[axis] / (counts_[axis] - 1) : last_chunk[axis] / 2);
      }
      const glm::ivec3 shift = (chunk - at) * tile_;
      function(part, Box{part.begin + shift, part.end + shift});
    }
  }

  Volume whole_;
  glm::ivec3 tile_;
  glm::ivec3 counts_;
};

Volume mosaic_of(const Volume& volume, std::size_t bytes) {
  // Fewer would leave out the middle or the corners, and so the specimen or the background.
  constexpr std::size_t kLeastTiles = 27;
  constexpr std::size_t kMostTiles = 1024;
  constexpr std::size_t kMostGrowth = 8;
  const glm::ivec3 tile = glm::min(volume.source->chunk_size(), volume.layout.dims);
  const glm::ivec3 chunks = volume.layout.dims / tile;
  const std::size_t tile_bytes = voxel_count(tile) * volume.layout.voxel_bytes();
  const std::size_t most =
      std::min(std::clamp(bytes / tile_bytes, kLeastTiles, kMostTiles), kMostGrowth * bytes / tile_bytes);
  // Odd counts have a tile in the middle.
  glm::ivec3 counts(1);
  for (bool grown = true; std::exchange(grown, false);) {
    for (int axis = 2; axis >= 0; --axis) {
      const glm::ivec3 more = glm::min(counts + 2 * unit_step(axis), chunks);
      if (more == counts || voxel_count(more) > most) continue;
      counts = more;
      grown = true;
    }
  }
  Volume mosaic = volume;
  mosaic.layout.dims = counts * tile;
  mosaic.source = std::make_shared<MosaicSource>(volume, tile, counts);
  return mosaic;
}

Volume row_sample_of(const Volume& volume) {
  if (volume.layout.frame_bytes() <= kLargeBytes) return volume;
  constexpr int kRows = 1024;
  const glm::ivec3 dims = volume.layout.dims;
  const int slices = std::min(dims.z, std::max(32, kRows / dims.y));
  const int longest = int(std::max<std::size_t>((32 << 10) / volume.layout.voxel_bytes(), 1));
  return reduced(volume, {volume.layout.box(), (dims - 1) / glm::ivec3(longest, kRows / slices, slices) + 1, true});
}

Volume chunk_sample_of(const Volume& volume) {
  const bool remote = volume.source->is_remote();
  const std::vector<StoredLevel> levels = volume.source->levels();
  const std::size_t bytes = remote ? kRemoteSampleBytes : kLocalSampleBytes;
  // A sample must save much to be worth its error.
  if (volume.layout.frame_bytes() <= (remote || !levels.empty() ? 4 * bytes : kLargeBytes)) return volume;
  Volume sample = volume;
  for (const StoredLevel& level : levels) {
    sample.layout.dims = level.dims;
    sample.source = level.source;
    if (sample.layout.frame_bytes() <= bytes) return sample;
  }
  if (sample.layout.frame_bytes() <= 4 * bytes) return sample;
  return is_chunked(sample) ? mosaic_of(sample, bytes) : row_sample_of(sample);
}

}  // namespace

Volume sample_of(const Volume& volume) { return is_chunked(volume) ? chunk_sample_of(volume) : row_sample_of(volume); }

}  // namespace voxloupe
