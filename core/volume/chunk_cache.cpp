#include "core/volume/chunk_cache.hpp"

#include <algorithm>
#include <future>
#include <list>
#include <map>
#include <mutex>

#include "core/support/error.hpp"
#include "core/support/host_memory.hpp"
#include "core/volume/chunk_memory.hpp"

namespace voxloupe {
namespace {

/// The chunks of all arrays. Each function wants `mutex` held.
struct ChunkTable {
  using Key = std::pair<std::uintptr_t, std::uint64_t>;  // the ChunkCache's address, and the chunk's number

  struct Entry {
    Key key;
    std::shared_future<DecodedChunk> chunk;
    std::size_t bytes = 0;
  };
  using Entries = std::list<Entry>;

  // What an entry costs besides its voxels, so that missing chunks cannot pile up either.
  static constexpr std::size_t kEntryBytes = 256;

  std::size_t most() {
    if (!limit) limit = std::min(available_memory() / 8, std::size_t{2} << 30);
    return *limit;
  }

  /// Moves an entry to a list that the caller lets go of outside the lock.
  void drop(Entries::iterator entry, Entries& dropped) {
    bytes -= entry->bytes;
    places.erase(entry->key);
    dropped.splice(dropped.end(), entry->bytes == 0 ? decoding : decoded, entry);
  }

  void trim(Entries& dropped) {
    while (bytes > most() && decoded.size() > 1) drop(std::prev(decoded.end()), dropped);
  }

  std::mutex mutex;
  Entries decoding;
  Entries decoded;  // the latest used first
  std::map<Key, Entries::iterator> places;
  std::size_t bytes = 0;
  std::optional<std::size_t> limit;
};

// Never destroyed, since a source may outlive the other statics.
ChunkTable& chunk_table() {
  static auto& table = *new ChunkTable;
  return table;
}

ChunkTable::Key chunk_key(const ChunkCache* owner, std::uint64_t number) {
  return {reinterpret_cast<std::uintptr_t>(owner), number};
}

}  // namespace

ChunkCache::~ChunkCache() {
  ChunkTable& table = chunk_table();
  ChunkTable::Entries dropped;
  const std::scoped_lock lock(table.mutex);
  const ChunkTable::Key first = chunk_key(this, 0);
  for (auto at = table.places.lower_bound(first); at != table.places.end() && at->first.first == first.first;) {
    table.drop((at++)->second, dropped);
  }
}

DecodedChunk ChunkCache::get(std::uint64_t number, const Decode& decode) const {
  ChunkTable& table = chunk_table();
  const ChunkTable::Key key = chunk_key(this, number);
  ChunkTable::Entries dropped;
  std::unique_lock lock(table.mutex);
  for (auto found = table.places.find(key); found != table.places.end(); found = table.places.find(key)) {
    const auto entry = found->second;
    if (entry->bytes != 0) {
      table.decoded.splice(table.decoded.begin(), table.decoded, entry);
      return entry->chunk.get();
    }
    const std::shared_future<DecodedChunk> coming = entry->chunk;
    lock.unlock();
    try {
      return coming.get();
    } catch (const Cancelled&) {
      lock.lock();  // only the thread that was decoding it has been stopped
    }
  }

  std::promise<DecodedChunk> promise;
  ChunkTable::Entries added{{key, promise.get_future().share()}};
  const auto entry = table.places.emplace(key, added.begin()).first->second;
  table.decoding.splice(table.decoding.end(), added);
  lock.unlock();
  std::shared_ptr<std::byte[]> chunk;
  try {
    chunk = chunk_memory(chunk_bytes_, chunk_cache_limit() / 32);
    if (!decode({chunk.get(), chunk_bytes_})) chunk.reset();
  } catch (...) {
    lock.lock();
    table.drop(entry, dropped);
    promise.set_exception(std::current_exception());
    throw;
  }
  promise.set_value(chunk);
  lock.lock();
  entry->bytes = ChunkTable::kEntryBytes + (chunk ? chunk_bytes_ : 0);
  table.bytes += entry->bytes;
  table.decoded.splice(table.decoded.begin(), table.decoding, entry);
  table.trim(dropped);
  return chunk;
}

std::optional<DecodedChunk> ChunkCache::find(std::uint64_t number) const {
  ChunkTable& table = chunk_table();
  const std::scoped_lock lock(table.mutex);
  const auto found = table.places.find(chunk_key(this, number));
  if (found == table.places.end() || found->second->bytes == 0) return std::nullopt;
  return found->second->chunk.get();
}

bool ChunkCache::has(std::uint64_t number) const {
  ChunkTable& table = chunk_table();
  const std::scoped_lock lock(table.mutex);
  return table.places.contains(chunk_key(this, number));
}

std::size_t chunk_cache_limit() {
  ChunkTable& table = chunk_table();
  const std::scoped_lock lock(table.mutex);
  return table.most();
}

void set_chunk_cache_limit(std::size_t bytes) {
  ChunkTable& table = chunk_table();
  ChunkTable::Entries dropped;
  const std::scoped_lock lock(table.mutex);
  table.limit = bytes;
  table.trim(dropped);
}

}  // namespace voxloupe
