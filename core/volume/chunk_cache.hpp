// The decoded chunks of all sources, within one limit on their bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace voxloupe {

/// Null for a chunk that is not stored. The bytes stay for as long as this does, whatever the cache lets go of.
using DecodedChunk = std::shared_ptr<const std::byte[]>;

/// One array's share of the process's cache, in which the least recently used chunks give way. Any thread may use it.
class ChunkCache {
 public:
  /// Fills in a chunk, or returns false where none is stored.
  using Decode = std::function<bool(std::span<std::byte>)>;

  explicit ChunkCache(std::size_t chunk_bytes) : chunk_bytes_(chunk_bytes) {}
  ChunkCache(const ChunkCache&) = delete;
  /// Its chunks leave the cache.
  ~ChunkCache();

  /// Threads that want the same chunk share one decoding, and its failure, unless that is Cancelled. The next call
  /// tries a failed one again.
  DecodedChunk get(std::uint64_t number, const Decode& decode) const;
  /// The chunk, where `get` would return it at once.
  std::optional<DecodedChunk> find(std::uint64_t number) const;
  /// Whether the chunk is there, or being decoded.
  bool has(std::uint64_t number) const;

 private:
  std::size_t chunk_bytes_;
};

/// By default an eighth of the available memory, and at most 2 GiB. The latest chunk stays even if it is larger.
std::size_t chunk_cache_limit();
void set_chunk_cache_limit(std::size_t bytes);

}  // namespace voxloupe
