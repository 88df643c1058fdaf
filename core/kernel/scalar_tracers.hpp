#pragma once

// Tracers for the common case: one layer of one channel, filtered linearly and clamped.

#include "core/kernel/layer_tracers.hpp"

namespace voxloupe {

/// The scene's only layer as one ray sees it.
template <class Unit>
struct ScalarRay {
  const MarchLayer& layer;
  TexelRay ray;
  glm::vec3 direction;

  VL_KERNEL ScalarRay(const MarchScene& scene, const Ray& scene_ray)
      : layer(scene.layers[0]),
        ray(layer.box.map(scene_ray.origin, scene_ray.step)),
        direction(scene_ray.step * (1 / scene.step)) {}

  VL_KERNEL float stored(glm::vec3 p) const { return Unit::quick_linear(layer.field.texture, p); }

  VL_KERNEL float value(float sample) const {
    return stored(ray.at(sample)) * layer.field.slope + layer.field.intercept;
  }

  VL_KERNEL float cosine(float sample) const {
    const glm::vec3 p = ray.at(sample);
    const glm::vec3 differences(stored({p.x + 1, p.y, p.z}) - stored({p.x - 1, p.y, p.z}),
                                stored({p.x, p.y + 1, p.z}) - stored({p.x, p.y - 1, p.z}),
                                stored({p.x, p.y, p.z + 1}) - stored({p.x, p.y, p.z - 1}));
    return facing_cosine(layer, differences * (layer.field.slope * layer.gradient_scale), direction);
  }
};

struct ScalarDvr {
  static constexpr bool kComposites = true;
  static constexpr int kBatch = 4;  // samples in flight at once

  template <class Unit>
  static VL_KERNEL float trace(const MarchScene& scene, const Ray& ray, const Span& span, Composite& composite) {
    const ScalarRay<Unit> own(scene, ray);
    const MarchLayer& layer = own.layer;
    const bool by_gradient = scene.shaded && span.cosine < 0;
    for (int sample = span.first;; sample += kBatch) {
      while (sample < span.end) {
        const int next = layer.bricks.leap(own.ray, sample);
        if (next == sample) break;
        sample = next;
      }
      if (sample >= span.end) return float(span.end);
      float values[kBatch];
      VL_UNROLL
      for (int i = 0; i < kBatch; ++i) values[i] = own.value(float(sample + i));
      VL_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        const TransferEntry entry = layer.table.at(values[i]);
        if (!(entry.alpha > 0 && is_finite(values[i]) && sample + i < span.end)) continue;
        const float cosine = by_gradient ? own.cosine(float(sample + i)) : glm::max(span.cosine, 0.0F);
        composite.add(shade(scene.light, entry.color, cosine), entry.alpha);
        if (composite.alpha >= span.stop) return float(sample + i);
      }
    }
  }
};

}  // namespace voxloupe
