// What of a scene a back end's memory holds: all its voxels, or for 3D the finest level that fits.
#pragma once

#include "core/engine/engine.hpp"
#include "core/engine/texture_key.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// The edges of the macrocells that rays leap over, in voxels. There is always room for the maps of the large ones.
constexpr int kSmallMacrocell = 4;
constexpr int kLargeMacrocell = 8;

/// The memory that a scene's textures may take. It is measured once for a set of volumes, so that their level stays
/// put while other programs' needs come and go, and falls when it turns out not to be there.
class MemoryBudget {
 public:
  /// `picture` is its size in pixels.
  MemoryBudget(Engine& engine, std::vector<const Layer*> layers, glm::ivec2 picture = {});

  /// For the textures and their maps. Some is left for pictures, tables and a draft.
  double usable_bytes() const;
  /// Whether the volumes fit as they are, with what `filter` needs.
  bool holds(Filter filter) const;
  /// Whether samples come from pages on the host: the volumes do not fit, or would take long to bring in.
  bool pages(Filter filter) const;
  /// Call it after OutOfMemory. Returns false where less would not help.
  bool shrink();

 private:
  Engine& engine_;
  std::vector<const Layer*> layers_;
  std::shared_ptr<std::atomic<double>> bytes_;
};

/// Whether a layer's texture is missing, and has no room beside the levels that are there.
bool would_displace_a_level(Engine& engine, const Layer& layer);

/// A 3D request as it can be drawn.
struct FittedRender {
  RenderRequest request;  // with reduced volumes where need be, after a hidden layer that keeps the coordinates
  std::vector<TextureKey> textures;  // that it is drawn from
  std::vector<TextureKey> beside;    // those of Scene::beside
  bool slow = false;                 // some of `textures` are missing, and take seconds to make
  glm::ivec3 factor{1};              // the most voxels along each axis that are drawn as one
  std::string remark;                // what differs from the request, for the user; empty where nothing does
};

FittedRender fit_render(Engine& engine, const RenderRequest& request);

}  // namespace voxloupe
