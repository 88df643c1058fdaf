#include "core/io/chunks/chunked_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/strided_copy.hpp"
#include "core/support/parallel.hpp"
#include "core/volume/chunk_cache.hpp"

namespace voxloupe::io {
namespace {

constexpr std::size_t kMostChunkBytes = std::size_t{1} << 31;
constexpr std::size_t kMostPrefetched = 1024;  // chunks of one box at a time

std::size_t checked_chunk_bytes(const ChunkedArray& stored) {
  const StoredArray& array = stored.array;
  array.check_size();
  if (stored.chunk.size() != array.axes.size()) {
    fail("the array has {} axes, and its chunks have {}", array.axes.size(), stored.chunk.size());
  }
  for (const char role : {'x', 'y', 'z'}) {
    const auto is_long = [&](const Axis& axis) { return axis.role == role && axis.size > 1; };
    if (std::ranges::count_if(array.axes, is_long) > 1) fail("more than one of the array's axes is {}", role);
  }
  auto bytes = double(size_of(array.type));
  for (const std::int64_t size : stored.chunk) {
    if (size < 1) fail("its chunks have size {} along an axis", size);
    bytes *= double(size);
  }
  if (bytes > double(kMostChunkBytes)) {
    fail("its chunks of {} values take {:.3g} GB each, and the most is 2 GiB", fmt::join(stored.chunk, " x "),
         bytes / 1e9);
  }
  return std::size_t(bytes);
}

/// What a source shares with those of its single channels.
struct Chunks {
  Chunks(ChunkedArray array, Path array_name)
      : stored(std::move(array)), name(std::move(array_name)), bytes(checked_chunk_bytes(stored)), cache(bytes) {
    stored.fill.resize(width);
    if (stored.array.big_endian) swap_bytes(stored.fill, width);
  }

  bool decode(const ChunkIndex& index, std::span<std::byte> out) const {
    if (!stored.reader->read(index, out)) return false;
    if (stored.array.big_endian) swap_bytes(out, width);
    return true;
  }

  ChunkedArray stored;  // with its fill value in native byte order
  Path name;
  std::size_t width = size_of(stored.array.type);
  std::size_t bytes;
  ChunkCache cache;
};

/// What a read takes along one axis of the array.
struct AxisSpan {
  std::int64_t begin;
  std::int64_t end;
  std::int64_t chunk;
  std::size_t out_stride = 0;  // in bytes

  std::int64_t first_chunk() const { return begin / chunk; }
  std::int64_t chunk_count() const { return (end - 1) / chunk - first_chunk() + 1; }
};

/// The part of a read that one chunk holds.
struct ChunkPart {
  ChunkIndex index;
  std::uint64_t number = 0;  // in the whole grid of chunks
  std::vector<Loop> loops;
  std::size_t from = 0;
  std::size_t to = 0;
};

class ChunkedSource final : public VoxelSource {
 public:
  ChunkedSource(std::shared_ptr<const Chunks> chunks, std::vector<StoredLevel> levels, std::optional<int> channel = {})
      : chunks_(std::move(chunks)), levels_(std::move(levels)), channel_(channel) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const std::vector<AxisSpan> spans = spans_of(box, frame);
    const std::size_t count = count_chunks(spans);
    naming(chunks_->name, [&] {
      if (count == 1) return read_part(part_of(spans, 0), out, true);
      prefetch(box, frame);
      in_parallel(count, {}, [&](std::size_t i) {
        if (i + kMostPrefetched < count) prefetch_part(spans, i + kMostPrefetched);
        read_part(part_of(spans, i), out, false);
      });
    });
  }

  void prefetch(const Box& box, int frame) const override {
    if (!chunks_->stored.reader->has_latency()) return;
    const std::vector<AxisSpan> spans = spans_of(box, frame);
    const std::size_t count = std::min(count_chunks(spans), kMostPrefetched);
    for (std::size_t i = 0; i < count; ++i) prefetch_part(spans, i);
  }

  glm::ivec3 chunk_size() const override {
    const ChunkedArray& stored = chunks_->stored;
    glm::ivec3 size(1);
    for (std::size_t i = 0; i < stored.chunk.size(); ++i) {
      const Axis& axis = stored.array.axes[i];
      if (is_spatial(axis)) size[axis.role - 'x'] = int(std::min(stored.chunk[i], axis.size));
    }
    return size;
  }

  bool is_remote() const override { return chunks_->stored.reader->has_latency(); }
  std::vector<StoredLevel> levels() const override { return levels_; }

  std::shared_ptr<const VoxelSource> channel(int index) const override {
    std::vector<StoredLevel> levels = levels_;
    for (StoredLevel& level : levels) level.source = level.source->channel(index);
    return std::make_shared<ChunkedSource>(chunks_, std::move(levels), channel_.value_or(index));
  }

 private:
  static bool is_spatial(const Axis& axis) { return axis.role >= 'x' && axis.size > 1; }

  std::vector<AxisSpan> spans_of(const Box& box, std::int64_t frame) const {
    const std::vector<Axis>& axes = chunks_->stored.array.axes;
    std::vector<AxisSpan> spans(axes.size());
    std::int64_t channel = channel_.value_or(0);
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Axis& axis = axes[i];
      spans[i] = {0, axis.size, chunks_->stored.chunk[i]};
      if (is_spatial(axis)) {
        spans[i].begin = box.begin[axis.role - 'x'];
        spans[i].end = box.end[axis.role - 'x'];
      } else if (axis.role == 't' || (axis.role == 'c' && channel_)) {
        std::int64_t& rest = axis.role == 't' ? frame : channel;
        spans[i].begin = std::exchange(rest, rest / axis.size) % axis.size;
        spans[i].end = spans[i].begin + 1;
      }
    }
    std::size_t stride = chunks_->width;
    for (const char role : {'c', 'x', 'y', 'z'}) {
      for (std::size_t i = 0; i < axes.size(); ++i) {
        if (axes[i].role == role) spans[i].out_stride = std::exchange(stride, stride * (spans[i].end - spans[i].begin));
      }
    }
    return spans;
  }

  static std::size_t count_chunks(const std::vector<AxisSpan>& spans) {
    std::size_t count = 1;
    for (const AxisSpan& span : spans) count *= span.chunk_count();
    return count;
  }

  ChunkPart part_of(const std::vector<AxisSpan>& spans, std::size_t which) const {
    ChunkPart part{ChunkIndex(spans.size())};
    part.loops.reserve(spans.size() + 1);
    std::uint64_t grid_stride = 1;
    std::size_t stride = chunks_->width;
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const AxisSpan& span = spans[i];
      part.index[i] = span.first_chunk() + std::int64_t(which % span.chunk_count());
      which /= span.chunk_count();
      part.number += part.index[i] * grid_stride;
      grid_stride *= (chunks_->stored.array.axes[i].size - 1) / span.chunk + 1;
      const std::int64_t corner = part.index[i] * span.chunk;
      const std::int64_t begin = std::max(span.begin, corner);
      part.loops.push_back({std::size_t(std::min(span.end, corner + span.chunk) - begin), stride, span.out_stride});
      part.from += (begin - corner) * stride;
      part.to += (begin - span.begin) * span.out_stride;
      stride *= span.chunk;
    }
    return part;
  }

  void prefetch_part(const std::vector<AxisSpan>& spans, std::size_t which) const {
    if (!chunks_->stored.reader->has_latency()) return;
    const ChunkPart part = part_of(spans, which);
    if (!chunks_->cache.has(part.number)) chunks_->stored.reader->prefetch(part.index);
  }

  bool is_whole_and_in_order(const ChunkPart& part) const {
    std::size_t bytes = chunks_->width;
    for (const Loop& loop : part.loops) {
      if (loop.count > 1 && loop.from_stride != loop.to_stride) return false;
      bytes *= loop.count;
    }
    return bytes == chunks_->bytes;
  }

  void read_part(ChunkPart part, std::byte* out, bool alone) const {
    const Chunks& chunks = *chunks_;
    DecodedChunk chunk;
    // Whoever asks for just one whole chunk is going through them all, and would only push the others out of the cache.
    if (alone && is_whole_and_in_order(part) && !chunks.stored.reader->has_latency() &&
        !chunks.cache.has(part.number)) {
      if (chunks.decode(part.index, {out, chunks.bytes})) return;
    } else {
      chunk =
          chunks.cache.get(part.number, [&](std::span<std::byte> bytes) { return chunks.decode(part.index, bytes); });
    }
    if (!chunk) std::ranges::for_each(part.loops, [](Loop& loop) { loop.from_stride = 0; });
    std::vector<Loop> loops = arranged(std::move(part.loops));
    if (!chunk) std::ranges::stable_sort(loops, std::greater(), &Loop::to_stride);
    copy_strided(loops, chunks.width, chunk ? chunk.get() + part.from : chunks.stored.fill.data(), out + part.to);
  }

  std::shared_ptr<const Chunks> chunks_;
  std::vector<StoredLevel> levels_;
  std::optional<int> channel_;
};

}  // namespace

std::shared_ptr<const VoxelSource> chunked_source(ChunkedArray array, const Path& name,
                                                  std::vector<StoredLevel> levels) {
  return std::make_shared<ChunkedSource>(std::make_shared<Chunks>(std::move(array), name), std::move(levels));
}

}  // namespace voxloupe::io
