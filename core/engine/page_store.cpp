#include "core/engine/page_store.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <bit>
#include <mutex>
#include <span>

#include "core/engine/texel_reader.hpp"
#include "core/support/failure.hpp"
#include "core/volume/rows.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kFirstStoreBytes = 1 << 20;
constexpr std::chrono::seconds kPageRetry{2};

VoxelLayout paged_layout(const Volume& volume, const PageKey& key) {
  VoxelLayout layout = texture_layout(volume.layout, key.texture.selection.first_channel);
  if (key.is_spline()) layout.type = ScalarType::F32;
  return layout;
}

/// A page that is wanted, and the tile whose wanted pages are read as one box.
struct WantedPage {
  std::uint64_t tile;
  std::uint64_t number;
  unsigned slot;
};

/// Fills the slots of wanted pages from a volume.
class PageReader {
 public:
  PageReader(const Volume& volume, const PageKey& key, const PageTable& table)
      : key_(key),
        table_(table),
        source_(texel_source(volume, key.texture.selection)),
        texels_{texture_layout(volume.layout, key.texture.selection.first_channel),
                [this](const Box& box, std::byte* out) { source_->read(box, key_.texture.frame, out); }} {}

  /// In pages: a chunk, or a piece of a file's rows, or a block whose spline is worth solving at once.
  glm::ivec3 tile_size() const {
    glm::ivec3 size = glm::min(source_->chunk_size(), 512);
    if (size.x == 0) size = {4096 / table_.texel_bytes, 1, 1};
    return (((key_.is_spline() ? glm::ivec3(64) : size) - 1) >> table_.bits) + 1;
  }

  Box bounds(std::span<const WantedPage> pages) const {
    Box box = box_of(pages.front());
    for (const WantedPage& page : pages.subspan(1))
      box = {glm::min(box.begin, box_of(page).begin), glm::max(box.end, box_of(page).end)};
    return box;
  }

  void prefetch(std::span<const WantedPage> pages) const { source_->prefetch(bounds(pages), key_.texture.frame); }

  /// `slots` begins with the first slot that is not loaded.
  void read(std::span<const WantedPage> pages, std::byte* slots) const {
    const Box box = bounds(pages);
    const std::size_t texel = table_.texel_bytes;
    std::vector<std::byte> block(key_.is_spline() ? 0 : voxel_count(box.size()) * texel);
    if (key_.is_spline()) {
      block = solve_spline(texels_, box, key_.spline);
    } else {
      texels_.read(box, block.data());
    }
    for (const WantedPage& page : pages) {
      const Box own = box_of(page);
      std::byte* slot = slots + std::size_t(page.slot - table_.loaded) * table_.page_bytes;
      copy_box(own, texel, block.data(), box, slot, {own.begin, own.begin + (glm::ivec3(1) << table_.bits)});
    }
  }

 private:
  Box box_of(const WantedPage& page) const {
    const glm::ivec3 first = place_of(page.number, table_.counts) << table_.bits;
    return {first, glm::min(first + (glm::ivec3(1) << table_.bits), texels_.layout.dims)};
  }

  const PageKey& key_;
  const PageTable& table_;
  std::shared_ptr<const VoxelSource> source_;
  TexelReader texels_;
};

std::vector<std::span<const WantedPage>> by_tiles(std::vector<WantedPage>& pages) {
  tbb::parallel_sort(pages, [](const WantedPage& a, const WantedPage& b) { return a.tile < b.tile; });
  std::vector<std::span<const WantedPage>> tiles;
  for (auto first = pages.begin(); first != pages.end();) {
    const auto end = std::find_if(first, pages.end(), [&](const WantedPage& page) { return page.tile != first->tile; });
    tiles.emplace_back(first, end);
    first = end;
  }
  return tiles;
}

}  // namespace

PageKey page_key(const Volume& volume, const TextureKey& texture, const AddressModes& spline, int across) {
  PageKey key{texture, spline, {}};
  if (key.is_spline()) across = -1;
  const VoxelLayout layout = paged_layout(volume, key);
  // Each row of a plain file costs a read of its own, and samples that do not follow the rows use little of each.
  const bool short_rows = volume.source->chunk_size().x == 0 && !key.is_spline() && across < 1;
  int bits = std::countr_zero((short_rows ? 64 : 512) / layout.voxel_bytes());
  for (int turn = 0; bits > 0 && turn < 27; ++turn) {
    const int axis = short_rows ? 0 : turn % 3;
    const bool thin = !short_rows && axis == across && (axis > 0 || key.bits.x == 2);
    if (thin || 1 << key.bits[axis] >= layout.dims[axis]) continue;
    ++key.bits[axis];
    --bits;
  }
  return key;
}

PageStore::PageStore(Backend& backend, const PageKey& key, const Volume& volume, std::size_t most_bytes)
    : backend_(backend), key_(key), most_bytes_(most_bytes), header_(backend.allocate(sizeof(PageTable))) {
  const VoxelLayout layout = paged_layout(volume, key);
  table_ = {key.bits, ((layout.dims - 1) >> key.bits) + 1, unsigned(layout.voxel_bytes())};
  table_.page_bytes = table_.texel_bytes << (key.bits.x + key.bits.y + key.bits.z);
  constexpr std::size_t kFewestSlots = 64;  // the taps of one cubic sample
  allocate(unsigned(std::bit_floor(std::max(std::min(most_bytes, kFirstStoreBytes) / slot_bytes(), kFewestSlots))));
  interrupted_ = false;
}

void PageStore::allocate(unsigned capacity) {
  memory_ = backend_.allocate(capacity * slot_bytes());
  table_.capacity = capacity;
  table_.entries = reinterpret_cast<PageEntry*>(memory_.get());
  table_.numbers = reinterpret_cast<unsigned long long*>(table_.entries + 2 * std::size_t(capacity));
  table_.pages = reinterpret_cast<std::byte*>(table_.numbers + capacity);
  clear();
}

void PageStore::publish() { backend_.copy(header_.get(), &table_, sizeof table_); }

void PageStore::clear() {
  backend_.fill(table_.entries, 0, 2 * sizeof(PageEntry) * table_.capacity);
  table_.loaded = table_.count = table_.overflowed = 0;
  table_.damaged = nullptr;
  damaged_.clear();
  failures_ = {};
  interrupted_ = true;
  publish();
}

bool PageStore::grow() {
  const std::size_t capacity = std::min(std::size_t{8} * table_.capacity, std::bit_floor(most_bytes_ / slot_bytes()));
  if (capacity <= table_.capacity) return false;
  try {
    allocate(unsigned(capacity));
    return true;
  } catch (const OutOfMemory&) {
    return false;
  }
}

void PageStore::resume(bool keeps_failures) {
  const bool retries = !damaged_.empty() && (!keeps_failures || Clock::now() > failed_at_ + kPageRetry);
  if (std::exchange(interrupted_, true) || retries) clear();
}

void PageStore::poll() {
  backend_.copy(&table_, header_.get(), sizeof table_);
  interrupted_ = overflowed() || is_wanting();
}

void PageStore::load(const Volume& volume, bool keeps_failures, const std::stop_token& stop) {
  const unsigned count = table_.count - table_.loaded;
  std::vector<unsigned long long> numbers(count);
  backend_.copy(numbers.data(), table_.numbers + table_.loaded, count * sizeof(numbers[0]));
  const PageReader reader(volume, key_, table_);
  const glm::ivec3 tile = reader.tile_size();
  std::vector<WantedPage> pages(count);
  for (unsigned i = 0; i < count; ++i) {
    pages[i] = {linear_index(place_of(numbers[i], table_.counts) / tile, table_.counts), numbers[i], table_.loaded + i};
  }
  const auto tiles = by_tiles(pages);

  std::byte* slots = const_cast<std::byte*>(table_.pages) + std::size_t(table_.loaded) * table_.page_bytes;
  std::vector<std::byte> staged(backend_.kind() == BackendChoice::Cpu ? 0 : std::size_t(count) * table_.page_bytes);
  std::mutex failing;
  const auto read_tile = [&](std::size_t i) {
    if (stop.stop_requested()) throw Cancelled();
    try {
      reader.read(tiles[i], staged.empty() ? slots : staged.data());
    } catch (const Error& error) {
      if (!keeps_failures) throw;
      const std::scoped_lock lock(failing);
      damaged_.resize(table_.capacity);
      for (const WantedPage& page : tiles[i]) damaged_[page.slot] = 1;
      failures_.add_damage(world_from_box(volume, reader.bounds(tiles[i])), sentence_of(error));
      failed_at_ = Clock::now();
    }
  };
  // A source with latency is told of one wave of tiles while the wave before is read.
  const bool is_chunked = volume.source->chunk_size().x > 0;
  const std::size_t wave = is_chunked ? 64 : tiles.size();
  for (std::size_t first = 0, told = 0; first < tiles.size(); first += wave) {
    while (is_chunked && told < std::min(first + 2 * wave, tiles.size())) reader.prefetch(tiles[told++]);
    tbb::parallel_for(first, std::min(first + wave, tiles.size()), read_tile);
  }
  if (!staged.empty()) backend_.copy(slots, staged.data(), staged.size());
  if (!damaged_.empty()) {
    damaged_memory_ = backend_.allocate(damaged_.size());
    backend_.copy(damaged_memory_.get(), damaged_.data(), damaged_.size());
    table_.damaged = reinterpret_cast<const std::uint8_t*>(damaged_memory_.get());
  }
  table_.loaded = table_.count;
  publish();
}

}  // namespace voxloupe
