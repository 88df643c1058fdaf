#pragma once

// Tracers for the common case: one layer of one channel, filtered linearly and clamped. Each leaps in a loop of its
// own, so that a warp's rays come to their fetches together, and then has a batch of fetches in flight at once.

#include "core/kernel/layer_tracers.hpp"
#include "core/kernel/pace.hpp"

namespace voxloupe {

/// The scene's only layer as one ray sees it.
template <class Unit>
struct ScalarRay {
  const MarchScene& scene;
  const MarchLayer& layer;
  TexelRay ray;
  glm::vec3 direction;
  float slope;  // from quick_linear to real values

  VL_KERNEL ScalarRay(const MarchScene& whole, const Ray& scene_ray)
      : scene(whole),
        layer(whole.layers[0]),
        ray(layer.box.map(scene_ray.origin, scene_ray.step)),
        direction(scene_ray.step * (1 / whole.step)),
        slope(layer.field.slope * Unit::quick_scale(layer.field.texture)) {}

  VL_KERNEL float fetch(glm::vec3 p) const { return Unit::quick_linear(layer.field.texture, p); }
  VL_KERNEL float value(float sample) const { return fetch(ray.at(sample)) * slope + layer.field.intercept; }

  template <int kCount>
  VL_KERNEL void take(float (&values)[kCount], float first, int stride = 1) const {
    VL_UNROLL
    for (int i = 0; i < kCount; ++i) values[i] = value(first + float(i * stride));
  }

  VL_KERNEL float cosine(const Span& span, float sample, bool stored = false) const {
    if (!scene.shaded || span.cosine >= 0) return glm::max(span.cosine, 0.0F);
    const glm::vec3 p = ray.at(sample);
    if (stored) return facing_cosine(layer, Unit::quick_vector(scene.normals, p), direction);
    const glm::vec3 differences(fetch({p.x + 1, p.y, p.z}) - fetch({p.x - 1, p.y, p.z}),
                                fetch({p.x, p.y + 1, p.z}) - fetch({p.x, p.y - 1, p.z}),
                                fetch({p.x, p.y, p.z + 1}) - fetch({p.x, p.y, p.z - 1}));
    return facing_cosine(layer, differences * (slope * layer.gradient_scale), direction);
  }
};

/// Repeats `leap` until it stays where it is. False if `end` comes first.
template <class Leap>
VL_KERNEL bool leap_ahead(float& sample, float end, Leap leap) {
  while (sample < end) {
    const float next = leap(sample);
    if (next == sample) return true;
    sample = next;
  }
  return false;
}

template <int kIndex>
struct ScalarDvr {
  static constexpr bool kComposites = true;
  static constexpr int kRun = pace_at(kIndex).run;
  static constexpr int kStride = pace_at(kIndex).stride;
  static constexpr int kBatch = pace_at(kIndex).batch();
  static constexpr bool kStored = pace_at(kIndex).stored;
  static constexpr bool kSplits = !pace_at(kIndex).needs_faint_samples();

  template <class Unit>
  static VL_KERNEL float trace(const MarchScene& scene, const Ray& ray, const Span& span, Composite& composite) {
    const ScalarRay<Unit> own(scene, ray);
    const auto leap = [&](float from) { return own.layer.bricks.leap(own.ray, from); };
    const auto end = float(span.end);
    for (auto sample = float(span.first); leap_ahead(sample, end, leap); sample += kBatch) {
      const float middle = sample + (kStride - 1) / 2.0F;
      float values[kBatch / kStride];
      own.take(values, middle, kStride);
      TransferEntry entries[kBatch / kStride];
      VL_UNROLL
      for (int i = 0; i < kBatch; i += kStride) {
        TransferEntry& entry = entries[i / kStride] = own.layer.table.at(values[i / kStride]);
        if (kStride == 2 && float(i + 1) < end - sample) entry.alpha *= 2 - entry.alpha;
        if (!(float(i) < end - sample && is_finite(values[i / kStride]))) entry.alpha = 0;
      }

      glm::vec4 unlit(0);  // colour and 1, summed by weight
      float moment = 0;
      float last = 0;
      VL_UNROLL
      for (int i = 0; i < kBatch; i += kStride) {
        const bool open = composite.alpha < span.stop;
        const float weight = open ? entries[i / kStride].alpha * (1 - composite.alpha) : 0;
        last = open ? float(i) : last;
        composite.alpha += weight;
        unlit += glm::vec4(entries[i / kStride].raw(), 1) * weight;
        moment += float(i) * weight;
        const bool ends_run = (i + kStride) % kRun == 0;
        if (ends_run ? unlit.w > 0 : kSplits && unlit.w >= kHeavyRun) {
          const float center = middle + (kRun > kStride ? moment / unlit.w : float(i));
          composite.color +=
              shade(scene.light, TransferEntry::scaled(unlit), own.cosine(span, center, kStored), unlit.w);
          unlit = glm::vec4(0);
          moment = 0;
        }
      }
      if (composite.alpha >= span.stop) return sample + last;
    }
    return end;
  }
};

struct ScalarMip {
  static constexpr bool kComposites = false;
  static constexpr int kBatch = 8;

  template <class Unit>
  static VL_KERNEL float trace(const MarchScene& scene, const Ray& ray, const Span& span, Composite& composite) {
    const ScalarRay<Unit> own(scene, ray);
    const Paint& paint = own.layer.paint;
    float largest = paint.low;
    int shade = 0;
    const auto leap = [&](float from) { return own.layer.bricks.leap_below(own.ray, from, shade); };
    const auto end = float(span.end);
    for (auto sample = float(span.first); leap_ahead(sample, end, leap); sample += kBatch) {
      float values[kBatch];
      own.take(values, sample);
      VL_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        if (float(i) < end - sample && values[i] < INFINITY) largest = greater(largest, values[i]);
      }
      shade = paint.shade_of(largest);
    }
    composite = projection(own.layer, largest);
    return end;
  }

  static VL_KERNEL Composite projection(const MarchLayer& layer, float largest) {
    const glm::vec4 color = layer.paint.color(layer.field, {largest, 0, 0, 0}) * layer.paint.opacity;
    return {color, color.w};
  }
};

/// An opaque isosurface.
struct ScalarIso {
  static constexpr bool kComposites = true;
  static constexpr int kBatch = 6;

  template <class Unit>
  static VL_KERNEL float trace(const MarchScene& scene, const Ray& ray, const Span& span, Composite& composite) {
    const ScalarRay<Unit> own(scene, ray);
    const float level = own.layer.level;
    const auto leap = [&](float from) { return own.layer.bricks.leap(own.ray, from); };
    const auto first = float(glm::max(span.first, 1));
    const auto end = float(span.end);
    for (float sample = first - 1; leap_ahead(sample, end, leap); sample += kBatch) {
      // With one more sample on each side, since the surface may lie between a batch and an empty brick.
      float values[kBatch + 2];
      own.take(values, sample - 1);
      float far = -1;
      glm::vec2 ends(0);
      VL_UNROLL
      for (int i = kBatch; i >= 0; --i) {
        const glm::vec2 pair = glm::vec2(values[i], values[i + 1]) - level;
        if ((pair.x < 0) != (pair.y < 0) && is_finite(pair.x - pair.y) && sample + float(i) >= first) {
          far = sample + float(i);
          ends = pair;
        }
      }
      if (far < 0) continue;
      if (far >= end) break;
      const float hit = refine_crossing(far - 1, ends.x, far, ends.y, [&](float at) { return own.value(at) - level; });
      composite.add(shade(scene.light, own.layer.surface_color, own.cosine(span.uncut(), hit)), 1);
      return hit;
    }
    return end;
  }
};

}  // namespace voxloupe
