#pragma once

#include <span>
#include <vector>

#include "core/engine/memory_plan.hpp"
#include "core/engine/residency.hpp"
#include "core/kernel/paint.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

struct BoundField {
  Field field;
  std::shared_ptr<PreparedTexture> prepared;  // null unless it is a whole texture, or an atlas
};

/// An atlas that is ready for kernels.
struct BoundAtlas {
  AtlasKey key;
  std::shared_ptr<PreparedTexture> texture;
  std::shared_ptr<const Texture> spline;
  const BrickTable* table;
};

struct BorrowedPages {
  Volume volume;
  std::unique_ptr<PageStore> store;
};

/// Turns scene values into the light views that kernels take, and keeps what those point to alive until the kernels
/// have ended.
class FrameResources {
 public:
  /// `progress` is that of bringing volumes into textures.
  explicit FrameResources(Engine& engine, Progress progress = {}) : engine_(engine), progress_(std::move(progress)) {}

  FrameResources(const FrameResources&) = delete;
  /// Waits for the kernels that this thread has queued.
  ~FrameResources();

  Backend& backend() const { return engine_.backend(); }
  Caches& caches() const { return engine_.caches(); }
  Residency& residency() const { return engine_.residency(); }
  const std::stop_token& stop() const { return progress_.stop; }

  // A layer's field is of its whole texture, unless one of these two has been called.

  /// The volume's fields are paged, and jobs that read them must go through run_sampling. `across` is as for page_key.
  void page(const Volume& volume, int across = -1) { paged_.emplace_back(volume.source.get(), across); }
  /// The fields of the atlas's layers are of its bricks.
  void stream(BoundAtlas atlas) { atlases_.push_back(std::move(atlas)); }

  std::vector<BorrowedPages>& pages() { return pages_; }
  /// Null for a layer that is not streamed.
  const BoundAtlas* atlas_of(const Layer& layer) const;
  /// The field that reads the atlas itself, as rays do.
  BoundField atlas_field(const Layer& layer, const Sampler& sampler);

  /// Reads normalised coordinates if reads_normalized(sampler), and otherwise texel coordinates. Where a layer keeps
  /// more than four channels, the field has the four from `first_channel`.
  BoundField field(const Layer& layer, const Sampler& sampler, int first_channel = 0);
  /// A field of a texture's stored values. The coordinates are as above.
  Field field(std::shared_ptr<const Texture> texture, const Sampler& sampler);
  Paint paint(const Layer& layer);

  Buffer allocate(std::size_t bytes) {
    return residency().with_room([&] { return backend().allocate(bytes); });
  }

  template <class T>
  std::shared_ptr<T> hold(std::shared_ptr<T> resource) {
    held_.push_back(resource);
    return resource;
  }

  /// Finds or makes a value that kernels fill, and holds it. Other streams see it only once it is complete.
  template <class Key, class Value, class Make>
  std::shared_ptr<Value> cached(Cache<Key, Value>& cache, const std::type_identity_t<Key>& key, Make make) {
    return hold(cache.get(key, [&] {
      auto made = make();
      backend().finish();
      return made;
    }));
  }

  template <class T>
  T* scratch(std::size_t count) {
    return reinterpret_cast<T*>(hold(allocate(count * sizeof(T))).get());
  }

  template <class T>
  Buffer upload(const std::vector<T>& values) {
    Buffer buffer = hold(allocate(values.size() * sizeof(T)));
    backend().copy(buffer.get(), values.data(), values.size() * sizeof(T));
    return buffer;
  }

  template <class T>
  std::vector<T> download(const T* values, std::size_t count) {
    std::vector<T> copy(count);
    backend().download(copy.data(), values, count * sizeof(T));
    return copy;
  }

  /// Calls `draw` with a target that kernels can reach, and sees that what it holds arrives in `target`.
  template <class Draw>
  void draw_into(Target target, glm::ivec2 size, Draw draw) {
    if (size.x < 1 || size.y < 1) return;
    if (target.on_device || backend().kind() == BackendChoice::Cpu)
      return draw(Target{target.pixels, true, target.depths});
    const std::size_t count = voxel_count({size, 1});
    const Target reachable{scratch<std::uint32_t>(count), true,
                           target.depths != nullptr ? scratch<float>(count) : nullptr};
    draw(reachable);
    backend().copy(target.pixels, reachable.pixels, count * sizeof(std::uint32_t));
    if (target.depths != nullptr) backend().copy(target.depths, reachable.depths, count * sizeof(float));
  }

  bool keeps_failures = false;  // pages that cannot be read are left out, and noted in `failures`
  Detail failures;

 private:
  void bind_pages(const Volume& volume, const PageKey& key, TextureView& view);

  Engine& engine_;
  Progress progress_;
  std::vector<std::pair<const VoxelSource*, int>> paged_;
  std::vector<BorrowedPages> pages_;
  std::vector<BoundAtlas> atlases_;
  std::vector<std::shared_ptr<const void>> held_;
};

template <class T>
T* contents(const Buffer& buffer) {
  return reinterpret_cast<T*>(buffer.get());
}

/// As FrameResources::field, but bound to no texture.
Field describe_field(const Backend& backend, const Layer& layer, const Sampler& sampler, int first_channel = 0);

/// Takes points of the sampler's space, which is that of `base`, to the coordinates that a field of `volume` reads.
glm::dmat4 field_from_space(const Volume& volume, const Volume& base, const Sampler& sampler);

}  // namespace voxloupe
