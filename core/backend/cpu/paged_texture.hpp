// Textures of any size for the simulated unit, which reads their texels from the source as it needs them.
#pragma once

#include <cstdlib>

#include "core/backend/backend.hpp"

namespace voxloupe {

/// The short stretches of rows that were read last, of any number of textures. Any thread may use it.
///
/// Files run along x, so a stretch is one read. It is short because a slice across x uses two texels of each.
class PageCache {
 public:
  static constexpr std::size_t kPageBytes = 128;
  /// A page's texture, which is never 0, and its number there.
  struct Name {
    std::uint64_t texture;
    std::uint64_t page;
  };

  /// Memory is touched only as it fills.
  explicit PageCache(std::size_t bytes);

  /// Copies `count` bytes from `offset` in a page, if it is there.
  bool find(Name name, std::size_t offset, std::size_t count, std::byte* out);
  void keep(Name name, const std::byte* page);

 private:
  struct Slot;
  Slot& slot_of(Name name);

  std::size_t count_;
  std::unique_ptr<Slot, void (*)(void*)> slots_{nullptr, std::free};
};

/// It cannot be written, and only the jobs that fetch through `texel`, `point` and `linear` can read it.
class PagedTexture final : public Texture {
 public:
  /// Textures with one `name` share their pages, so they must hold the same texels.
  PagedTexture(const VoxelLayout& layout, std::shared_ptr<const VoxelSource> source, int frame,
               std::shared_ptr<PageCache> cache, std::uint64_t name)
      : Texture(layout), source_(std::move(source)), frame_(frame), cache_(std::move(cache)), name_(name) {}

  void write(const Box& box, Pitched<const std::byte> from) override;
  void read(const Box& box, Pitched<std::byte> to) const override;
  std::shared_ptr<const void> bind(TextureView& view) const override;

  /// The stored values, with 0 in the channels that it lacks. Throws what the source throws.
  glm::vec4 texel(glm::ivec3 index) const;

 private:
  std::shared_ptr<const VoxelSource> source_;
  int frame_;
  std::shared_ptr<PageCache> cache_;
  std::uint64_t name_;
  std::size_t texel_bytes_ = layout().voxel_bytes();
  int page_bits_ = std::countr_zero(PageCache::kPageBytes / texel_bytes_);  // a page has 2 to this power of texels
};

}  // namespace voxloupe
