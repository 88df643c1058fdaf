#pragma once

#include "core/engine/march_scene.hpp"

namespace voxloupe {

/// The atlases of a 3D request's streamed layers, which it pins, and the traffic between them and the rays.
class SceneBricks {
 public:
  /// What becomes of an atlas that is not there: it is made, or left out.
  enum class Atlases { Made, Found };

  /// The request must outlive it.
  SceneBricks(Engine& engine, const RenderRequest& request, const MemoryPlan& plan, Atlases atlases = Atlases::Made);

  bool empty() const { return parts_.empty(); }
  bool streams(const Layer& layer) const;

  /// Which rows of which pass are drawn.
  struct Band {
    bool begins_frame;      // so that what earlier frames used may be evicted
    bool asks;              // what its rays miss is wanted
    double coarsening = 1;  // of the pixels' size, where the request is no preview
    bool is_final = false;  // so that no coarser brick is asked for first, to stand in for the one that is needed
  };

  /// Calls `work` with a FrameResources that reaches the bricks, and then learns what its rays used and missed.
  Detail draw(const Band& band, const std::function<void(FrameResources&)>& work);

  /// Loads what the latest `draw` missed. Returns false where there was no room for all of it beside what it used.
  bool load_missing(const std::stop_token& stop);

  /// Whether the camera is elsewhere than at the last call.
  bool has_moved();

  // The rest is for previews.

  /// Loads the coarsest level of an atlas that has not been shown, if that is quick, so that its first frame is not
  /// empty.
  void load_first(const std::stop_token& stop);
  /// Call it after a frame that missed nothing. Returns whether there is room to make the next one finer again.
  bool refine_if_room();
  /// Reads what previews have asked for, until there is some to show. `retries` includes bricks that have failed.
  /// Where there is no room for them, the next frames are coarser.
  void load_wanted(bool retries, const std::stop_token& stop);

 private:
  struct Part {
    AtlasKey key;
    BrickSource source;
    glm::dvec3 eye;  // in the volume's texel coordinates
    std::shared_ptr<BrickAtlas> atlas;
    std::vector<BrickKey> missing;
  };

  void bind(const Part& part, const Band& band, std::uint8_t* flags, FrameResources& resources) const;
  Detail learn(Part& part, const Band& band, const std::uint8_t* flags) const;

  Engine& engine_;
  const RenderRequest& request_;
  Viewpoint viewpoint_{};
  std::vector<Part> parts_;
};

}  // namespace voxloupe
