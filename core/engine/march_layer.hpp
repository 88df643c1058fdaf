#pragma once

#include "core/engine/frame_resources.hpp"
#include "core/kernel/march/scene.hpp"

namespace voxloupe {

/// Where scene space lies in the world: see core/kernel/march/scene.hpp.
struct SceneSpace {
  glm::dvec3 origin;
  double unit;

  glm::dmat4 world_from_scene() const;
  /// The box from 0 to `size` in some coordinates.
  SceneBox box(const glm::dmat4& coordinates_from_world, glm::dvec3 size) const;
};

struct PreparedLayer {
  MarchLayer march;
  TableKey table;
  float densest;  // the largest opacity of one step
  std::shared_ptr<PreparedTexture> texture;
  std::shared_ptr<PreparedRanges> ranges;  // null for the plain march
};

/// Rays are marched in texel coordinates wherever the address modes allow it. Labels are always clamped.
Sampler marching_sampler(const Layer& layer, Sampler sampler);

/// Binds a layer for marching, and prepares its table and macrocells where they are not yet there.
PreparedLayer prepare_layer(FrameResources& resources, const Layer& given, const RenderRequest& request,
                            const SceneSpace& space);

/// CUDA's object that reads a texture clamped and in texel coordinates: the nearest texel for Filter::Point, and
/// otherwise linearly.
unsigned long long clamped_object(FrameResources& resources, std::shared_ptr<const Texture> texture, Filter filter);

/// About how many linear fetches one of a layer's samples costs.
double fetches_per_sample(const MarchLayer& layer);

}  // namespace voxloupe
