#include "core/backend/cpu/paged_texture.hpp"

#include <atomic>
#include <cstring>
#include <mutex>
#include <thread>

#include "core/backend/cpu/simulated_unit.hpp"

namespace voxloupe {

/// All zeros is an empty slot. It is locked only for a copy, and never while a source is read.
struct PageCache::Slot {
  int taken;
  Name name;
  std::byte bytes[kPageBytes];

  void lock() {
    while (std::atomic_ref(taken).exchange(1, std::memory_order_acquire) != 0) std::this_thread::yield();
  }
  void unlock() { std::atomic_ref(taken).store(0, std::memory_order_release); }
};

PageCache::PageCache(std::size_t bytes) : count_(std::max<std::size_t>(bytes / sizeof(Slot), 64)) {
  slots_.reset(static_cast<Slot*>(std::calloc(count_, sizeof(Slot))));
  if (!slots_) throw OutOfMemory("there is not enough memory to read a volume piece by piece");
}

// Multiples of the golden ratio spread evenly, so the pages of a plane, which are evenly spaced, seldom meet.
PageCache::Slot& PageCache::slot_of(Name name) {
  const std::uint64_t hash = name.page * 0x9e3779b97f4a7c15U + name.texture * 0x6a09e667f3bcc909U;
  return slots_.get()[(hash >> 32) * count_ >> 32];
}

bool PageCache::find(Name name, std::size_t offset, std::size_t count, std::byte* out) {
  Slot& slot = slot_of(name);
  const std::scoped_lock lock(slot);
  if (slot.name.texture != name.texture || slot.name.page != name.page) return false;
  std::memcpy(out, slot.bytes + offset, count);
  return true;
}

void PageCache::keep(Name name, const std::byte* page) {
  Slot& slot = slot_of(name);
  const std::scoped_lock lock(slot);
  slot.name = name;
  std::memcpy(slot.bytes, page, kPageBytes);
}

void PagedTexture::write(const Box&, Pitched<const std::byte>) { fail("a paged texture cannot be written"); }
void PagedTexture::read(const Box&, Pitched<std::byte>) const { fail("a paged texture is read through its source"); }

std::shared_ptr<const void> PagedTexture::bind(TextureView& view) const {
  view.paged = this;
  return nullptr;
}

glm::vec4 PagedTexture::texel(glm::ivec3 index) const {
  const glm::ivec3 dims = layout().dims;
  const glm::ivec3 page(index.x >> page_bits_, index.y, index.z);
  const PageCache::Name name{name_, linear_index(page, {((dims.x - 1) >> page_bits_) + 1, dims.y, dims.z})};
  const int first = page.x << page_bits_;
  const std::size_t offset = (index.x - first) * texel_bytes_;
  alignas(float) std::byte bytes[sizeof(glm::vec4)];
  if (!cache_->find(name, offset, texel_bytes_, bytes)) {
    alignas(float) std::byte read[PageCache::kPageBytes]{};
    const int count = std::min(1 << page_bits_, dims.x - first);
    source_->read({{first, index.y, index.z}, {first + count, index.y + 1, index.z + 1}}, frame_, read);
    cache_->keep(name, read);
    std::memcpy(bytes, read + offset, texel_bytes_);
  }
  return with_texel_type(layout().type, [&](auto value) {
    glm::vec4 values(0);
    for (int c = 0; c < layout().channels; ++c) {
      std::memcpy(&value, bytes + c * sizeof value, sizeof value);
      values[c] = float(value);
    }
    return values;
  });
}

glm::vec4 paged_texel(const TextureView& view, glm::ivec3 index) { return view.paged->texel(index); }

}  // namespace voxloupe
