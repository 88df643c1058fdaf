#pragma once

#include "core/engine/engine.hpp"
#include "core/engine/texture_key.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// The edges of the macrocells that rays leap over, in voxels. There is always room for the maps of the large ones.
constexpr int kSmallMacrocell = 4;
constexpr int kLargeMacrocell = 8;

/// Which of a scene's volumes are whole textures, and what memory is left for the others, which are streamed. The
/// largest are streamed first. The layers must outlive it.
class MemoryPlan {
 public:
  /// `picture` is its size in pixels.
  MemoryPlan(Engine& engine, const std::vector<const Layer*>& layers, Filter filter, glm::ivec2 picture = {});

  /// Whether there is room for all as whole textures, though large pyramids are streamed even then.
  bool holds_all() const { return holds_all_; }
  bool is_whole(const Layer& layer) const { return !entry_of(layer).streamed; }
  /// Whether its whole texture is missing, and would take more than some tenths of a second to make.
  bool is_slow(const Layer& layer) const;
  /// Whether its slices and samples come from pages.
  bool is_paged(const Layer& layer) const;

  /// For the atlas of each streamed volume.
  std::size_t atlas_bytes() const;
  /// For that of a volume's draft, while its whole texture is loaded.
  std::size_t draft_bytes() const;

  /// Call it after OutOfMemory, and plan again. Returns false where less would not help.
  bool shrink();

 private:
  /// Layers with the same texels, as a file's fluorescence channels have, share an entry.
  struct Entry {
    const Layer* layer;
    TextureKey key;
    double whole_bytes;
    double fixed_bytes;  // that it takes even if streamed, since it lives in the back end's own texture
    bool streamed = false;
  };

  const Entry& entry_of(const Layer& layer) const;
  bool is_missing(const Entry& entry) const;
  double usable_bytes() const;
  double whole_bytes() const;
  int streamed_count() const;

  Engine& engine_;
  std::vector<Entry> entries_;
  std::shared_ptr<std::atomic<double>> shared_budget_;
  double budget_;
  bool holds_all_;
};

/// Throws where there are more than kMaxLayers.
std::vector<const Layer*> visible_layers(const Scene& scene);

/// The layers that share the memory: the visible ones, and those of Scene::beside.
std::vector<const Layer*> resident_layers(const Scene& scene);

}  // namespace voxloupe
