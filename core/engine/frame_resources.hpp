#pragma once

#include <span>
#include <vector>

#include "core/engine/caches.hpp"
#include "core/engine/fit.hpp"
#include "core/kernel/paint.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

struct BoundField {
  Field field;
  std::shared_ptr<PreparedTexture> prepared;  // null where the field is paged
};

/// How a FrameResources's kernels reach a volume's voxels. Pages work at any size, on the CPU, and not for marching.
/// FewPages keeps little of what it has read, for work that looks at one place.
enum class Reach { Textures, Pages, FewPages };

/// Turns scene values into the light views that kernels take, and keeps what those point to alive until the kernels
/// have ended.
class FrameResources {
 public:
  /// `progress` is that of bringing volumes into textures.
  explicit FrameResources(Engine& engine, Progress progress = {}, Reach reach = Reach::Textures)
      : owner_(engine),
        engine_(reach == Reach::Textures ? engine : engine.host()),
        progress_(std::move(progress)),
        reach_(reach) {}

  FrameResources(const FrameResources&) = delete;
  /// Waits for the kernels that this thread has queued.
  ~FrameResources();

  Backend& backend() const { return engine_.backend(); }
  Caches& caches() const { return engine_.caches(); }

  /// Reads normalised coordinates if reads_normalized(sampler), and otherwise texel coordinates. Where a layer keeps
  /// more than four channels, the field has the four from `first_channel`.
  BoundField field(const Layer& layer, const Sampler& sampler, int first_channel = 0);
  /// A field of a texture's stored values. The coordinates are as above.
  Field field(std::shared_ptr<const Texture> texture, const Sampler& sampler);
  Paint paint(const Layer& layer);

  /// Calls `make`; and if memory has run out, again after dropping all the textures that are not in use.
  template <class Make>
  auto with_room(Make make) {
    try {
      return make();
    } catch (const OutOfMemory&) {
      caches().textures.drop_if([](const TextureKey&) { return true; });
      return make();
    }
  }

  Buffer allocate(std::size_t bytes) {
    return with_room([&] { return backend().allocate(bytes); });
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
    backend().copy(copy.data(), values, count * sizeof(T));
    return copy;
  }

  /// Calls `draw` with pixels that kernels can reach, and sees that the picture arrives in `target`.
  template <class Draw>
  void draw_into(Target target, glm::ivec2 size, Draw draw) {
    if (size.x < 1 || size.y < 1) return;
    const bool on_gpu = target.on_device && owner_.backend().kind() == BackendChoice::Cuda;
    if (on_gpu == (backend().kind() == BackendChoice::Cuda)) {
      draw(target.pixels);
      return;
    }
    const std::size_t count = voxel_count({size, 1});
    auto* pixels = scratch<std::uint32_t>(count);
    draw(pixels);
    owner_.backend().copy(target.pixels, pixels, count * sizeof(std::uint32_t));
  }

 private:
  std::shared_ptr<PreparedTexture> prepare(const Volume& volume, const TextureKey& key);
  /// The texels or, with `edges`, the coefficients of their spline.
  std::shared_ptr<const Texture> page(const Volume& volume, const TextureKey& key, const AddressModes& edges = {});

  Engine& owner_;
  Engine& engine_;  // that runs the kernels
  Progress progress_;
  Reach reach_;
  std::vector<std::shared_ptr<const void>> held_;
};

template <class T>
T* contents(const Buffer& buffer) {
  return reinterpret_cast<T*>(buffer.get());
}

/// Calls `work` with a FrameResources that reaches the layers' own voxels: in textures, or else through pages.
template <class Work>
auto with_own_voxels(Engine& engine, const std::vector<const Layer*>& layers, Filter filter,
                     const std::stop_token& stop, Work work) {
  if (MemoryBudget budget(engine, layers); !budget.pages(filter)) {
    try {
      FrameResources resources(engine, {stop});
      return work(resources);
    } catch (const OutOfMemory&) {
      budget.shrink();
    }
  }
  FrameResources resources(engine, {stop}, Reach::Pages);
  return work(resources);
}

/// Throws where there are more than kMaxLayers.
std::vector<const Layer*> visible_layers(const Scene& scene);

/// The layers that share the memory: the visible ones, and those of Scene::beside.
std::vector<const Layer*> resident_layers(const Scene& scene);

/// Takes points of the sampler's space, which is that of `base`, to the coordinates that a field of `volume` reads.
glm::dmat4 field_from_space(const Volume& volume, const Volume& base, const Sampler& sampler);

}  // namespace voxloupe
