#pragma once

#include <list>

#include "core/engine/brick_atlas.hpp"
#include "core/engine/page_store.hpp"

namespace voxloupe {

/// A scene's volumes, and whether its picture is so large that it takes room from them.
struct BudgetKey {
  std::vector<TextureKey> volumes;
  bool large_picture;

  bool operator==(const BudgetKey& other) const {
    return large_picture == other.large_picture &&
           std::ranges::equal(volumes, other.volumes, [](const auto& a, const auto& b) { return a.same_source(b); });
  }
};

/// Owns the voxels on a back end: whole textures, atlases of bricks, and pages. What is held elsewhere is pinned, and
/// of the rest, what was used longest ago gives way. Everything goes with its volume. Any thread may use it.
class Residency {
 public:
  explicit Residency(Backend& backend) : backend_(backend) {}

  /// Finds a whole texture, or makes room for it. Then it is what `derive` makes of other textures or, if that is null,
  /// it is uploaded.
  std::shared_ptr<PreparedTexture> texture(const Volume& volume, const TextureKey& key, const Progress& progress,
                                           const std::function<std::shared_ptr<const Texture>()>& derive);
  std::shared_ptr<BrickAtlas> atlas(const BrickSource& source, const AtlasKey& key);
  /// These two give null for what is not there.
  std::shared_ptr<PreparedTexture> find(const TextureKey& key) { return textures_.find(key); }
  std::shared_ptr<BrickAtlas> find(const AtlasKey& key) { return atlases_.find(key); }
  /// Whether a layer's voxels are in a whole texture: one of these, or that which its volume lives in.
  bool has_texels(const Layer& layer) {
    return own_texture(backend_, layer.volume) || find(texture_key(backend_, layer));
  }

  /// Held while the contents of atlases are changed or drawn from.
  std::mutex& bricks_mutex() { return bricks_mutex_; }

  /// The store is the caller's alone until it is given back. Another who wants the same gets a new one.
  std::unique_ptr<PageStore> borrow_pages(const Volume& volume, const PageKey& key);
  void give_back(std::unique_ptr<PageStore> store);
  std::size_t page_bytes() const;
  /// VoxelSource::levels, with the same sources each time.
  std::shared_ptr<const std::vector<StoredLevel>> stored_levels(const Volume& volume);

  /// The bytes that a scene may take. It is measured once for a set of volumes, so that their plan stays put while
  /// other programs' needs come and go.
  std::shared_ptr<std::atomic<double>> budget(const BudgetKey& key);
  /// The part of a budget that is kept for pages.
  static std::size_t page_share(double budget);
  /// Whether a texture would push out bricks, which take longer to come back than it does.
  bool would_evict_bricks(const TextureKey& key);

  /// Calls `make`; and if memory has run out, again after dropping all that is not pinned.
  template <class Make>
  auto with_room(Make make) {
    try {
      return make();
    } catch (const OutOfMemory&) {
      drop_if([](const TextureKey&) { return true; });
      return make();
    }
  }

  /// Frees what belongs to volumes that are gone.
  void drop_unused();

 private:
  void drop_if(const std::function<bool(const TextureKey&)>& unwanted);
  void drop_older_revisions(const TextureKey& key);

  Backend& backend_;
  Cache<TextureKey, PreparedTexture> textures_{3 * kMaxLayers};
  Cache<AtlasKey, BrickAtlas> atlases_{2 * kMaxLayers};
  Cache<TextureKey, const std::vector<StoredLevel>> levels_{2 * kMaxLayers};
  Cache<BudgetKey, std::atomic<double>> budgets_{2 * kMaxLayers};
  std::mutex bricks_mutex_;
  mutable std::mutex pages_mutex_;
  std::list<std::unique_ptr<PageStore>> idle_pages_;  // the latest used first
  std::atomic<std::size_t> most_page_bytes_ = 0;
};

}  // namespace voxloupe
