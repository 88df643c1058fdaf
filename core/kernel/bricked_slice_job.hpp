#pragma once

#include "core/kernel/march/one_lane.hpp"
#include "core/kernel/slice_jobs.hpp"

namespace voxloupe {

/// The Unit of core/kernel/texture_view.hpp for streamed volumes, which it reads at the level that rays do, and clamps.
/// It leaves whole textures to `Unit`.
template <class Unit>
struct BrickedUnit {
  template <class Value>
  static VL_LANES Value texel(const TextureView& view, glm::ivec3 index) {
    if (view.storage != Storage::Bricks) return Unit::template texel<Value>(view, index);
    return sample(view, glm::vec3(index) + 0.5F, false);
  }

  static VL_LANES glm::vec4 point(const TextureView& view, glm::vec3 p) {
    return view.storage == Storage::Bricks ? sample(view, in_texels(view, p), true) : Unit::point(view, p);
  }

  static VL_LANES glm::vec4 linear(const TextureView& view, glm::vec3 p) {
    return view.storage == Storage::Bricks ? sample(view, in_texels(view, p), false) : Unit::linear(view, p);
  }

 private:
  static VL_LANES glm::vec3 in_texels(const TextureView& view, glm::vec3 p) {
    return view.normalized ? p * glm::vec3(view.size) : p;
  }

  static VL_LANES_CALL glm::vec4 sample(const TextureView& view, glm::vec3 p, bool nearest) {
    const one_lane::BoxRay ray{one_lane::broadcast(p), one_lane::splat(1)};
    one_lane::BoxRay texels = ray;
    one_lane::BrickSpan span{};
    if (!one_lane::enter_brick(*view.bricks, true, ray, 0, texels, span)) return glm::vec4(NAN);
    const glm::vec3 place(texels.origin.x, texels.origin.y, texels.origin.z);
    return nearest ? Unit::point(view.bricks->atlas, place) : Unit::linear(view.bricks->atlas, place);
  }
};

/// Draws a part of the slice plane in a 3D picture that has streamed layers.
struct BrickedSliceJob {
  glm::ivec3 extent;
  glm::ivec3 corner;
  SliceJob slice;

  template <class Unit>
  VL_LANES void run(glm::ivec3 at) const {
    slice.run<BrickedUnit<Unit>>(corner + at);
  }
};

}  // namespace voxloupe
