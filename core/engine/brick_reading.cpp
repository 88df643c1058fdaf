#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "core/engine/brick_source.hpp"
#include "core/engine/texel_reader.hpp"
#include "core/support/failure.hpp"
#include "core/support/grid.hpp"
#include "core/volume/chunk_cache.hpp"
#include "core/volume/rows.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {
namespace {

/// Reads a level in pieces, between which it can stop, and each of which needs few chunks at a time.
void read_in_pieces(const PyramidLevel& level, const VoxelSource& texels, std::size_t texel_bytes, const Box& box,
                    int frame, std::byte* out, const std::stop_token& stop) {
  if (level.spans == glm::ivec3(1)) return texels.read(box, frame, out);
  const glm::ivec3 piece =
      level.chunk.x > 0 ? (level.chunk - 1) / level.spans + 1 : glm::ivec3(box.end.x, box.end.y, 2);
  const Tiling pieces(box, piece);
  std::vector<std::byte> bytes;
  for (std::size_t i = 0; i < pieces.count(); ++i) {
    if (stop.stop_requested()) throw Cancelled();
    const Box part = pieces.box(i);
    bytes.resize(voxel_count(part.size()) * texel_bytes);
    texels.read(part, frame, bytes.data());
    copy_box(part, texel_bytes, bytes.data(), part, out, box);
  }
}

bool repeats_one_texel(const std::vector<std::byte>& bytes, std::size_t texels) {
  const std::size_t texel = bytes.size() / texels;
  return bytes.empty() || std::memcmp(bytes.data(), &bytes[texel], bytes.size() - texel) == 0;
}

}  // namespace

void BrickSource::sort(std::vector<BrickKey>& keys, glm::dvec3 eye) const {
  std::vector<std::tuple<int, double, BrickKey, BrickKey>> order;
  const glm::dvec3 spacing = volume_.geometry.spacing();
  for (const BrickKey key : keys) {
    const Level& level = levels_[brick_level(key)];
    const glm::ivec3 tile = brick_place(key) / level.tile;
    const glm::dvec3 middle = (glm::dvec3(tile) + 0.5) * glm::dvec3(level.tile * interior_) / level.scale;
    order.emplace_back(-brick_level(key), glm::length((middle - eye) * spacing), brick_key(tile, 0), key);
  }
  std::ranges::sort(order);
  std::ranges::transform(order, keys.begin(), [](const auto& ordered) { return std::get<3>(ordered); });
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

std::vector<std::span<const BrickKey>> BrickSource::runs_of(std::span<const BrickKey> keys) const {
  std::vector<std::span<const BrickKey>> runs;
  for (std::size_t first = 0, end = 1; first < keys.size(); first = end++) {
    const Level& level = levels_[brick_level(keys[first])];
    const int longest = level.chunk.x > 0 || key_.spline ? 1 : level.tile.x;
    while (end < keys.size() && keys[end] == keys[end - 1] + 1 && brick_place(keys[end]).x % longest != 0) ++end;
    runs.push_back(keys.subspan(first, end - first));
  }
  return runs;
}

std::size_t BrickSource::batch_size(std::span<const BrickKey> keys) const {
  constexpr double kVoxelsPerThread = 4 << 20;
  constexpr int kMostInBatch = 512;
  const int threads = tbb::this_task_arena::max_concurrency();
  const auto each = double(voxel_count(layout_.slot.dims));
  const std::size_t most = std::min(kMostInBatch, layout_.slot_count() / 8);
  std::size_t count = 0;
  double voxels = 0;
  int runs = 0;
  for (const auto run : runs_of(keys.first(std::min(keys.size(), most)))) {
    if (runs++ >= threads && voxels >= kVoxelsPerThread * threads) break;
    const glm::dvec3 reads = levels_[brick_level(run[0])].reads;
    voxels += double(run.size()) * each * reads.x * reads.y * reads.z * (key_.spline ? 16 : 1);
    count += run.size();
  }
  return count;
}

void BrickSource::prefetch(std::span<const BrickKey> keys, std::size_t batch) const {
  constexpr std::size_t kAhead = 256;
  for (const BrickKey key : keys.first(std::min(batch + kAhead, keys.size()))) {
    const Volume& level = levels_[brick_level(key)].volume;
    const Box box = box_of(key);
    const Box inside{glm::max(box.begin, 0), glm::min(box.end, level.layout.dims)};
    if (level.layout.holds(inside)) level.source->prefetch(inside, key_.texture.frame);
  }
}

void BrickSource::read_run(std::span<const BrickKey> run, LoadedBrick* bricks, const std::stop_token& stop) const {
  const Level& level = levels_[brick_level(run[0])];
  const auto source = texel_source(level.volume, key_.texture.selection);
  const VoxelLayout layout = texture_layout(level.volume.layout, key_.texture.selection.first_channel);
  const TexelReader reader{layout, [&](const Box& box, std::byte* out) {
                             read_in_pieces(level, *source, layout.voxel_bytes(), box, key_.texture.frame, out, stop);
                           }};
  const Box box{box_of(run.front()).begin, box_of(run.back()).end};
  std::vector<std::byte> block = read_addressed(reader, box, key_.address, key_.border);
  const glm::ivec3 size = layout_.slot.dims;
  if (key_.spline) bricks->coefficients = solve_spline(reader, box, spline_edges(key_.address));
  for (std::size_t i = 0; i < run.size(); ++i) {
    LoadedBrick& brick = bricks[i];
    if (run.size() == 1) {
      brick.texels.swap(block);
    } else {
      brick.texels.resize(layout_.slot.frame_bytes());
      copy_box(box_of(run[i]), layout.voxel_bytes(), block.data(), box, brick.texels.data(), box_of(run[i]));
    }
    brick.is_constant =
        repeats_one_texel(brick.texels, voxel_count(size)) && repeats_one_texel(brick.coefficients, voxel_count(size));
  }
}

// Neighbouring bricks share chunks, so threads that decoded them as they came would spend half their time waiting for
// each other. Reading one voxel of a chunk puts it in the cache.
void BrickSource::decode_chunks(std::span<const BrickKey> keys, const std::stop_token& stop) const {
  std::vector<BrickKey> chunks;
  double bytes = 0;
  for (const BrickKey key : keys) {
    const Level& level = levels_[brick_level(key)];
    const VoxelLayout& layout = level.volume.layout;
    if (level.chunk.x == 0 || level.spans != glm::ivec3(1) || level.volume.source->is_remote()) continue;
    const Box box = box_of(key);
    const glm::ivec3 first = glm::clamp(box.begin, glm::ivec3(0), layout.dims - 1) / level.chunk;
    const glm::ivec3 counts = glm::clamp(box.end - 1, glm::ivec3(0), layout.dims - 1) / level.chunk - first + 1;
    if (voxel_count(counts) > 8 || greatest(first + counts) > kMostBricksAlong) continue;
    for (std::size_t i = 0; i < voxel_count(counts); ++i) {
      const BrickKey chunk = brick_key(first + place_of(i, counts), brick_level(key));
      if (std::ranges::count(chunks, chunk) > 0) continue;
      bytes += double(voxel_count(level.chunk) * layout.voxel_bytes());
      if (bytes < double(chunk_cache_limit()) / 2) chunks.push_back(chunk);
    }
  }
  const auto decode = [&](std::size_t i) {
    if (stop.stop_requested()) throw Cancelled();
    const Level& level = levels_[brick_level(chunks[i])];
    const glm::ivec3 corner = brick_place(chunks[i]) * level.chunk;
    std::vector<std::byte> texel(layout_.slot.voxel_bytes());
    try {
      texel_source(level.volume, key_.texture.selection)->read({corner, corner + 1}, key_.texture.frame, texel.data());
    } catch (const Error&) {
      return;  // each brick that needs it will fail in its turn
    }
  };
  tbb::parallel_for(std::size_t{0}, chunks.size(), decode, tbb::simple_partitioner());
}

void BrickSource::read(std::span<const BrickKey> keys, bool keeps_failures, const std::stop_token& stop,
                       const std::function<void(const LoadedBrick&)>& take) const {
  decode_chunks(keys, stop);
  const auto runs = runs_of(keys);
  tbb::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t i) {
    if (stop.stop_requested()) throw Cancelled();
    std::vector<LoadedBrick> bricks;
    for (const BrickKey key : runs[i])
      bricks.push_back(
          {key, glm::min(levels_[brick_level(key)].volume.layout.dims - box_of(key).begin, layout_.slot.dims)});
    try {
      read_run(runs[i], bricks.data(), stop);
    } catch (const Error& error) {
      if (!keeps_failures) throw;
      for (LoadedBrick& brick : bricks) brick.failure = sentence_of(error);
    }
    std::ranges::for_each(bricks, take);
  });
}

}  // namespace voxloupe
