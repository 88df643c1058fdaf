#include "core/engine/brick_source.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>

#include "core/engine/texel_reader.hpp"
#include "core/support/failure.hpp"
#include "core/support/grid.hpp"
#include "core/volume/chunk_cache.hpp"

namespace voxloupe {
namespace {

constexpr int kFewestBrickSlots = 16;
constexpr int kUsualSide = 64;             // of a slot
constexpr int kLongestAtlas = 4096;        // so that its coordinates keep 11 bits of fraction
constexpr double kBytesPerMacrocell = 24;  // its range and its maps

/// Reads a level in pieces, between which it can stop, and each of which needs few chunks at a time.
void read_in_pieces(const PyramidLevel& level, const VoxelSource& texels, std::size_t texel_bytes, const Box& box,
                    int frame, std::byte* out, const std::stop_token& stop) {
  if (level.spans == glm::ivec3(1)) return texels.read(box, frame, out);
  const glm::ivec3 piece =
      level.chunk.x > 0 ? (level.chunk - 1) / level.spans + 1 : glm::ivec3(box.end.x, box.end.y, 2);
  const glm::ivec3 first = box.begin / piece;
  const glm::ivec3 counts = (box.end - 1) / piece - first + 1;
  std::vector<std::byte> bytes;
  for (std::size_t i = 0; i < voxel_count(counts); ++i) {
    if (stop.stop_requested()) throw Cancelled();
    const glm::ivec3 corner = (first + place_of(i, counts)) * piece;
    const Box part{glm::max(corner, box.begin), glm::min(corner + piece, box.end)};
    bytes.resize(voxel_count(part.size()) * texel_bytes);
    texels.read(part, frame, bytes.data());
    copy_rows(part.size(), texel_bytes, packed<const std::byte>(bytes.data(), part.size(), texel_bytes),
              packed(out + linear_index(part.begin - box.begin, box.size()) * texel_bytes, box.size(), texel_bytes));
  }
}

/// The part of a block from `x` on that has `size`.
std::vector<std::byte> cut_out(const std::vector<std::byte>& block, glm::ivec3 block_size, int x, glm::ivec3 size) {
  const std::size_t texel = block.size() / voxel_count(block_size);
  std::vector<std::byte> part(voxel_count(size) * texel);
  if (!part.empty())
    copy_rows(size, texel, packed(&block[x * texel], block_size, texel), packed(part.data(), size, texel));
  return part;
}

bool repeats_one_texel(const std::vector<std::byte>& bytes, std::size_t texels) {
  const std::size_t texel = bytes.size() / texels;
  return bytes.empty() || std::memcmp(bytes.data(), &bytes[texel], bytes.size() - texel) == 0;
}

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
  const double most_pinned = std::min(layout_.slot_count() / 8.0, 0x1p23 / voxels_each);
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
    brick.texels = run.size() == 1 ? std::exchange(block, {}) : cut_out(block, box.size(), int(i) * interior_.x, size);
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
