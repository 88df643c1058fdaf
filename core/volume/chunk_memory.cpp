#include "core/volume/chunk_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace voxloupe {
namespace {

class ChunkMemory {
 public:
  std::shared_ptr<std::byte[]> allocate(std::size_t bytes, std::size_t most_kept) {
    if (bytes < kHugePage) return std::make_unique_for_overwrite<std::byte[]>(bytes);
    Block block = take();
    if (block.bytes != bytes) {
      release(block);
      block = {static_cast<std::byte*>(operator new(bytes, std::align_val_t{kHugePage})), bytes};
      madvise(block.memory, bytes, MADV_HUGEPAGE);
    }
    return {block.memory, [this, block, most_kept](std::byte*) { keep(block, most_kept); }};
  }

 private:
  static constexpr std::size_t kHugePage = 2 << 20;

  struct Block {
    std::byte* memory = nullptr;
    std::size_t bytes = 0;
  };

  static void release(Block block) { operator delete(block.memory, std::align_val_t{kHugePage}); }

  Block take() {
    const std::scoped_lock lock(mutex_);
    return count_ == 0 ? Block{} : spare_[--count_];
  }

  void keep(Block block, std::size_t most_bytes) {
    std::unique_lock lock(mutex_);
    if (count_ < std::min(spare_.size(), most_bytes / block.bytes)) return void(spare_[count_++] = block);
    lock.unlock();
    release(block);
  }

  std::mutex mutex_;
  std::array<Block, 16> spare_;
  std::size_t count_ = 0;
};

}  // namespace

std::shared_ptr<std::byte[]> chunk_memory(std::size_t bytes, std::size_t most_kept) {
  static auto& memory = *new ChunkMemory;  // never destroyed, since a chunk may outlive the other statics
  return memory.allocate(bytes, most_kept);
}

}  // namespace voxloupe
