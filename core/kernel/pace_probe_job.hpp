#pragma once

#include "core/kernel/scalar_tracers.hpp"

namespace voxloupe {

struct PaceProbe {
  float opacity;                 // that the batch adds
  glm::vec3 errors[kPaceCount];  // of its colour, against the first pace
};

/// Measures what each Pace does to a picture. A probe follows a random ray up to a random point that can show, and
/// draws its last batch of samples at every pace.
struct PaceProbeJob {
  static constexpr int kLongestLeadIn = 128;  // samples; enough to learn that a point is hidden
  static constexpr int kTries = 48;
  /// Probes take turns: along each of the texture's axes, where flat features are met face on, and in any direction.
  static constexpr int kHeadings = 4;

  glm::ivec3 extent;
  MarchScene scene;  // neither cropped nor cut
  glm::mat3 scene_from_texel;
  PaceProbe* probes;

  template <class Unit, int kIndex>
  VL_KERNEL Composite drawn(const Ray& ray, const Span& span, Composite composite) const {
    if (pace_at(kIndex).stored && scene.normals.channels == 0) return composite;
    ScalarDvr<kIndex>::template trace<Unit>(scene, ray, span, composite);
    return composite;
  }

  template <class Unit, int... kIndex>
  VL_KERNEL PaceProbe compare(const Ray& ray, int end, std::integer_sequence<int, kIndex...> /*paces*/) const {
    const int first = glm::max(end - kLongestBatch, 0);
    const Composite before{glm::vec3(0), drawn<Unit, kUnlitPace>(ray, {0, first, 0}, {}).alpha};
    const Span span{first, end};
    const Composite each[] = {drawn<Unit, kIndex>(ray, span, before)...};
    return {each[0].alpha - before.alpha, {(each[kIndex].color - each[0].color)...}};
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const MarchLayer& layer = scene.layers[0];
    std::uint32_t state = at.x;
    const auto random = [&] { return unit_fraction(state = scramble(state + 0x9e3779b9U)); };
    probes[at.x] = {};
    for (int tries = 0; tries < kTries; ++tries) {
      const glm::vec3 texel = glm::vec3{random(), random(), random()} * layer.box.size;
      if (layer.bricks.distances[Brick(layer.bricks.grid, texel).index] != 0) continue;
      const glm::vec3 point = scene_from_texel * (texel - layer.box.offset);
      const int heading = at.x % kHeadings;
      const glm::vec3 direction =
          heading < 3
              ? glm::normalize(scene_from_texel * glm::vec3(unit_step(heading)) * (random() < 0.5F ? 1.0F : -1.0F))
              : on_sphere({random(), random()});
      const Ray ray = scene.clip(point, direction, -kLongestLeadIn * scene.step, random());
      const int end = glm::min(int(glm::distance(point, ray.origin) / scene.step) + 1, ray.count);
      probes[at.x] = compare<Unit>(ray, end, std::make_integer_sequence<int, kPaceCount>());
      return;
    }
  }
};

}  // namespace voxloupe
