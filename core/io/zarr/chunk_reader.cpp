#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <deque>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/zarr/array.hpp"
#include "core/support/stop_scope.hpp"
#include "core/volume/chunk_cache.hpp"

namespace voxloupe::io::zarr {
namespace {

/// A shard's index has one for each of its chunks. Both are all ones for a chunk that is not stored.
struct IndexEntry {
  std::uint64_t offset;
  std::uint64_t length;
};

std::size_t index_bytes(const Sharding& sharding) {
  std::size_t bytes = sizeof(IndexEntry);
  for (std::size_t axis = 0; axis < sharding.shape.size(); ++axis) bytes *= sharding.shape[axis] / sharding.inner[axis];
  return bytes;
}

class StoreChunks final : public ChunkReader, public std::enable_shared_from_this<StoreChunks> {
 public:
  StoreChunks(Array array, StorePtr store) : array_(std::move(array)), store_(std::move(store)) {
    for (const Sharding& sharding : array_.shardings) indices_.emplace_back(index_bytes(sharding));
    // No codec makes its input much longer.
    auto bytes = double(array_.type.bytes());
    for (const std::int64_t size : array_.chunk) bytes *= double(size);
    most_stored_ = std::uint64_t(std::min(1.25 * bytes + (1 << 16), 0x1p40));
  }

  bool read(const ChunkIndex& index, std::span<std::byte> out) const override {
    const Shape corner = corner_of(index);
    std::optional<Part> part = file_of(corner);
    return naming("chunk " + part->key, [&] {
      for (std::size_t depth = 0; part && depth < indices_.size(); ++depth) {
        const DecodedChunk shard_index = read_index(*part, depth, corner);
        part = shard_index ? part_in(*part, depth, corner, shard_index.get()) : std::nullopt;
      }
      const SharedBytes stored = part ? store_->get(*part, StopScope::current()) : nullptr;
      if (part && !stored && !indices_.empty()) fail("its shard is gone");
      if (stored) decode(*stored, out);
      return stored || fill_complex(out);
    });
  }

  bool has_latency() const override { return store_->has_latency(); }

  void prefetch(const ChunkIndex& index) const override {
    const Shape corner = corner_of(index);
    prefetch_from(file_of(corner), 0, corner);
  }

 private:
  /// The chunk's first element, along the array's own axes.
  Shape corner_of(const ChunkIndex& index) const {
    Shape corner(array_.order.size());
    for (std::size_t i = 0; i < corner.size(); ++i) {
      const std::size_t axis = array_.order[i];
      corner[axis] = index[index.size() - 1 - i] * array_.chunk[axis];
    }
    return corner;
  }

  Part file_of(const Shape& corner) const {
    Shape place = corner;
    const Shape& size = indices_.empty() ? array_.chunk : array_.shardings.front().shape;
    for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] /= size[axis];
    if (array_.key_reversed) std::ranges::reverse(place);
    return {key_in(array_.path, fmt::format("{}{}", array_.key_prefix, fmt::join(place, array_.key_separator))),
            most_stored_};
  }

  std::uint64_t shard_number(std::size_t depth, const Shape& corner) const {
    const Shape& size = array_.shardings[depth].shape;
    std::uint64_t number = 0;
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
      number = number * ((array_.shape[axis] - 1) / size[axis] + 1) + corner[axis] / size[axis];
    }
    return number;
  }

  Part index_part(const Part& shard, std::size_t depth) const {
    const Sharding& sharding = array_.shardings[depth];
    const std::uint64_t length = index_bytes(sharding) + (sharding.index_has_checksum ? 4 : 0);
    if (depth > 0 && length > shard.length) fail("its shard is too short to hold an index");
    if (sharding.index_at_start) return {shard.key, length, Part::Kind::Range, shard.offset};
    if (depth == 0) return {shard.key, length, Part::Kind::Suffix};
    return {shard.key, length, Part::Kind::Range, shard.offset + shard.length - length};
  }

  DecodedChunk read_index(const Part& shard, std::size_t depth, const Shape& corner) const {
    return indices_[depth].get(shard_number(depth, corner), [&](std::span<std::byte> out) {
      return naming("the shard's index", [&] {
        const SharedBytes stored = store_->get(index_part(shard, depth), StopScope::current());
        if (stored)
          decode_copy(array_.shardings[depth].index_has_checksum ? without_crc32c(*stored) : ByteView(*stored), out);
        return stored != nullptr;
      });
    });
  }

  /// Nothing where the shard does not hold the chunk.
  std::optional<Part> part_in(const Part& shard, std::size_t depth, const Shape& corner, const std::byte* index) const {
    const Sharding& sharding = array_.shardings[depth];
    std::size_t number = 0;
    for (const std::size_t axis : sharding.order) {
      number = number * (sharding.shape[axis] / sharding.inner[axis]) +
               corner[axis] % sharding.shape[axis] / sharding.inner[axis];
    }
    IndexEntry entry{};
    std::memcpy(&entry, index + number * sizeof entry, sizeof entry);
    if (sharding.index_big_endian) entry = {swapped(entry.offset), swapped(entry.length)};
    if (entry.offset == UINT64_MAX && entry.length == UINT64_MAX) return std::nullopt;
    const std::uint64_t longest = depth + 1 == indices_.size() ? most_stored_ : std::uint64_t{1} << 50;
    if (entry.length == 0 || entry.length > longest || entry.offset >> 50 != 0) fail("its shard's index is damaged");
    return Part{shard.key, entry.length, Part::Kind::Range, shard.offset + entry.offset};
  }

  /// Where an index has yet to come, this goes on when it does.
  void prefetch_from(const std::optional<Part>& part, std::size_t depth, const Shape& corner) const {
    if (!part) return;
    if (depth == indices_.size()) return store_->prefetch(*part, {});
    const auto go_on = [self = weak_from_this(), part, depth, corner](const std::byte* index) {
      try {
        if (const auto chunks = self.lock())
          chunks->prefetch_from(chunks->part_in(*part, depth, corner, index), depth + 1, corner);
      } catch (const Error&) {
        return;  // reading the chunk tells of the damage
      }
    };
    if (const std::optional<DecodedChunk> index = indices_[depth].find(shard_number(depth, corner))) {
      if (*index) go_on(index->get());
    } else {
      store_->prefetch(index_part(*part, depth), [go_on](const Bytes& stored) { go_on(stored.data()); });
    }
  }

  void decode(ByteView bytes, std::span<std::byte> out) const {
    std::vector<std::unique_ptr<std::byte[]>> rooms;
    for (const Decoder& decoder : array_.decoders) {
      const bool last = &decoder == &array_.decoders.back();
      if (!last) rooms.push_back(std::make_unique_for_overwrite<std::byte[]>(most_stored_));
      bytes = decoder(bytes, last ? out : std::span(rooms.back().get(), most_stored_));
    }
    check_decoded(bytes.size(), out.size());
    if (bytes.data() != out.data()) decode_copy(bytes, out);
  }

  /// ChunkedArray::fill is one scalar, which cannot stand for two parts that differ.
  bool fill_complex(std::span<std::byte> out) const {
    const Bytes& fill = array_.fill;
    const auto middle = fill.begin() + std::ssize(fill) / 2;
    if (!array_.type.complex || std::equal(fill.begin(), middle, middle)) return false;
    fill_with(out, fill);
    return true;
  }

  Array array_;
  StorePtr store_;
  std::deque<ChunkCache> indices_;  // one for each sharding
  std::uint64_t most_stored_ = 0;
};

}  // namespace

ChunkedArray open_array(Array array, std::string_view roles, StorePtr store) {
  if (roles.size() != array.shape.size())
    fail("the array {} has {} axes, and should have {}", array.path, array.shape.size(), roles.size());
  ChunkedArray chunked{.array = {array.type.scalar, array.big_endian}, .fill = array.fill};
  chunked.fill.resize(size_of(array.type.scalar));
  if (array.type.complex) {
    chunked.array.axes.push_back({'c', 2});
    chunked.chunk.push_back(2);
  }
  for (auto axis = array.order.rbegin(); axis != array.order.rend(); ++axis) {
    chunked.array.axes.push_back({roles[*axis], array.shape[*axis]});
    chunked.chunk.push_back(array.chunk[*axis]);
  }
  chunked.reader = std::make_shared<StoreChunks>(std::move(array), std::move(store));
  return chunked;
}

}  // namespace voxloupe::io::zarr
