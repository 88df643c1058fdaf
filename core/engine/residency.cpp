#include "core/engine/residency.hpp"

namespace voxloupe {

std::shared_ptr<PreparedTexture> Residency::texture(const Volume& volume, const TextureKey& key,
                                                    const Progress& progress,
                                                    const std::function<std::shared_ptr<const Texture>()>& derive) {
  drop_older_revisions(key);
  if (key.bytes > 0 && !textures_.has(key) && !(own_texture(backend_, volume) && key.selection.labels.shows_all())) {
    // Of other frames and volumes, the latest stay, as far as there is room beside this one.
    const std::size_t room = backend_.capacity();
    std::size_t bytes = key.bytes;
    textures_.drop_if([&](const TextureKey& other) { return other != key && (bytes += other.bytes) > room; });
  }
  return textures_.get(key, [&] {
    auto prepared = std::make_shared<PreparedTexture>();
    prepared->texture = derive();
    if (!prepared->texture)
      prepared->texture =
          with_room([&] { return upload_texels(backend_, volume, key.frame, key.selection, progress); });
    atlases_.drop_if([&](const AtlasKey& atlas) { return atlas.draft && atlas.texture == key; });
    return prepared;
  });
}

std::shared_ptr<BrickAtlas> Residency::atlas(const BrickSource& source, const AtlasKey& key) {
  drop_older_revisions(key.texture);
  if (!atlases_.has(key)) {
    const std::size_t room = backend_.capacity();
    std::size_t bytes = key.bytes + page_share(double(room));
    // Two pictures may show a volume side by side, but a third atlas of it is of a frame or a sampler that has gone.
    int of_volume = 0;
    atlases_.drop_if([&](const AtlasKey& other) {
      const bool is_same = other.texture.same_source(key.texture) && other.texture.selection == key.texture.selection;
      return (is_same && ++of_volume > 1) || (bytes += other.bytes) > room;
    });
    textures_.drop_if([&](const TextureKey& other) { return !key.draft && (bytes += other.bytes) > room; });
  }
  return atlases_.get(key, [&] {
    return with_room(
        [&] { return std::make_shared<BrickAtlas>(backend_, source.layout(), key.spline, source.level_count() - 1); });
  });
}

std::size_t Residency::page_share(double budget) { return std::size_t(std::min(budget / 8, 0x1p30)); }

std::unique_ptr<PageStore> Residency::borrow_pages(const Volume& volume, const PageKey& key) {
  drop_older_revisions(key.texture);
  {
    const std::scoped_lock lock(pages_mutex_);
    const auto found = std::ranges::find_if(idle_pages_, [&](const auto& store) { return store->key() == key; });
    if (found != idle_pages_.end()) {
      std::unique_ptr<PageStore> store = std::move(*found);
      idle_pages_.erase(found);
      return store;
    }
  }
  most_page_bytes_ = page_share(double(backend_.capacity()));
  return with_room([&] { return std::make_unique<PageStore>(backend_, key, volume, most_page_bytes_ / 2); });
}

void Residency::give_back(std::unique_ptr<PageStore> store) {
  constexpr int kMostStores = 4 * kMaxLayers;
  const std::scoped_lock lock(pages_mutex_);
  std::size_t bytes = store->bytes();
  int count = 1;
  idle_pages_.remove_if([&](const auto& other) {
    return other->key() == store->key() || ++count > kMostStores || (bytes += other->bytes()) > most_page_bytes_;
  });
  idle_pages_.push_front(std::move(store));
}

std::size_t Residency::page_bytes() const {
  const std::scoped_lock lock(pages_mutex_);
  std::size_t bytes = 0;
  for (const auto& store : idle_pages_) bytes += store->bytes();
  return bytes;
}

std::shared_ptr<const std::vector<StoredLevel>> Residency::stored_levels(const Volume& volume) {
  return levels_.get({volume.source},
                     [&] { return std::make_shared<std::vector<StoredLevel>>(volume.source->levels()); });
}

std::shared_ptr<std::atomic<double>> Residency::budget(const BudgetKey& key) {
  return budgets_.get(key, [&] { return std::make_shared<std::atomic<double>>(double(backend_.capacity())); });
}

bool Residency::would_evict_bricks(const TextureKey& key) {
  return atlases_.has_any([](const AtlasKey& atlas) { return !atlas.draft; }) && !backend_.can_spare(key.bytes);
}

void Residency::drop_if(const std::function<bool(const TextureKey&)>& unwanted) {
  levels_.drop_if([](const TextureKey& key) { return key.source.expired(); });
  textures_.drop_if(unwanted);
  atlases_.drop_if([&](const AtlasKey& key) { return unwanted(key.texture); });
  const std::scoped_lock lock(pages_mutex_);
  idle_pages_.remove_if([&](const auto& store) { return unwanted(store->key().texture); });
}

void Residency::drop_unused() {
  drop_if([](const TextureKey& key) { return key.source.expired(); });
}

void Residency::drop_older_revisions(const TextureKey& key) {
  drop_if([&](const TextureKey& other) {
    return other.source.expired() || (other.same_source(key) && other.revision != key.revision);
  });
}

}  // namespace voxloupe
