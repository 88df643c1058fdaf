#pragma once

// Tracers for any layers, filters and address modes. A tracer adds a span of a ray to a composite, and returns the
// sample at which the composite became opaque enough, or the span's end.

#include "core/kernel/rays.hpp"

namespace voxloupe {

/// One layer as one ray sees it.
template <class Unit>
struct LayerRay {
  const MarchLayer* layer;
  TexelRay ray;
  int next;  // the first sample that has not been looked at
  int end;

  LayerRay() = default;

  VL_KERNEL LayerRay(const MarchLayer& seen, const Ray& scene_ray, const Span& span)
      : layer(&seen), ray(seen.box.map(scene_ray.origin, scene_ray.step)) {
    // The first sample lies on a face of the box, where rounding must not lose it.
    const Interval inside = seen.box.inside(ray);
    next = int(ceilf(glm::clamp(inside.begin - 0.05F, float(span.first), float(span.end))));
    end = int(ceilf(glm::clamp(inside.end, float(span.first), float(span.end))));
  }

  VL_KERNEL bool labelled() const { return layer->paint.style != LayerStyle::Image; }

  VL_KERNEL glm::vec4 shown(float sample) const {
    return sample_field<Unit>(layer->field, ray.at(sample) * layer->field.texel_size);
  }

  VL_KERNEL float level(float sample) const { return level_of(layer->field, shown(sample)); }

  /// The slope of a label's share among the neighbours, which is smoother than that of the labels.
  VL_KERNEL_CALL glm::vec3 label_differences(glm::vec3 p, float label) const {
    glm::vec3 differences(0);
    const glm::vec3 cell = glm::floor(p - 0.5F);
    VL_NO_UNROLL
    for (int i = 0; i < 64; ++i) {
      const glm::ivec3 texel = glm::ivec3(cell) + glm::ivec3(i & 3, (i >> 2) & 3, i >> 4) - 1;
      if (shown_values(layer->field, addressed_texel<Unit>(layer->field, texel)).x != label) continue;
      const glm::vec3 offset = glm::vec3(texel) + 0.5F - p;
      const glm::vec3 falloff = 1.0F - offset * offset / 4.0F;
      const float weight = falloff.x * falloff.y * falloff.z;
      differences += offset * weight * weight;
    }
    return differences;
  }

  VL_KERNEL_CALL glm::vec3 differences(glm::vec3 p) const {
    const Field& field = layer->field;
    glm::vec3 sum(0);
    VL_NO_UNROLL
    for (int side = 0; side < 6; ++side) {
      const glm::vec3 offset = glm::vec3(unit_step(side / 2)) * (side % 2 == 0 ? 1.0F : -1.0F);
      sum += offset * level_of(field, sample_field<Unit>(field, (p + offset) * field.texel_size));
    }
    return sum * layer->gradient_scale;
  }

  VL_KERNEL glm::vec3 lit(const MarchScene& scene, const Ray& scene_ray, const Span& span, float sample,
                          glm::vec4 values, glm::vec3 color) const {
    if (labelled()) {
      color = label_color(values.x);
    } else if (layer->field.mode == ChannelMode::Color) {
      color = layer->paint.channel_color(values);
    }
    if (!scene.shaded || span.cosine >= 0) return shade(scene.light, color, glm::max(span.cosine, 0.0F));
    const glm::vec3 p = ray.at(sample);
    const glm::vec3 slope = labelled() ? label_differences(p, values.x) : differences(p);
    return shade(scene.light, color, facing_cosine(*layer, slope, scene_ray.step / scene.step));
  }
};

/// Direct volume rendering. The layers take turns at each sample, so that they hide each other at the right depth.
struct LayersDvr {
  static constexpr bool kComposites = true;

  template <class Unit>
  static VL_KERNEL float trace(const MarchScene& scene, const Ray& ray, const Span& span, Composite& composite) {
    LayerRay<Unit> rays[kMaxLayers];
    for (int i = 0; i < scene.layer_count; ++i) rays[i] = {scene.layers[i], ray, span};
    for (int sample = span.first; sample < span.end;) {
      int soonest = span.end;
      // Overlays first, so that they show where both are opaque.
      for (int i = scene.layer_count - 1; i >= 0; --i) {
        LayerRay<Unit>& own = rays[i];
        if (own.next == sample && sample < own.end) {
          own.next = own.layer->bricks.next(own.ray, sample);
          if (own.next == sample) {
            ++own.next;
            const glm::vec4 values = own.shown(float(sample));
            const float level = level_of(own.layer->field, values);
            const TransferEntry entry = own.layer->table.exactly_at(own.labelled() ? float(level != 0) : level);
            if (entry.alpha > 0 && is_finite(level)) {
              composite.add(own.lit(scene, ray, span, float(sample), values, TransferEntry::scaled(entry.raw())),
                            entry.alpha);
            }
          }
        }
        if (own.next < own.end) soonest = glm::min(soonest, own.next);
      }
      if (composite.alpha >= span.stop) return float(sample);
      sample = soonest;
    }
    return float(span.end);
  }
};

/// The largest value of each layer, painted as a slice paints it.
struct LayersMip {
  static constexpr bool kComposites = false;

  template <class Unit>
  static VL_KERNEL float trace(const MarchScene& scene, const Ray& ray, const Span& span, Composite& composite) {
    glm::vec4 picture(0);
    VL_NO_UNROLL
    for (int i = 0; i < scene.layer_count; ++i) {
      const MarchLayer& layer = scene.layers[i];
      const LayerRay<Unit> own(layer, ray, span);
      if (own.next >= own.end) continue;
      // Nothing below the window tells in the picture, so the search starts from its low end.
      glm::vec4 largest(own.labelled() ? 0 : layer.paint.low);
      for (int sample = own.next; sample < own.end;) {
        const float lowest = layer.field.mode == ChannelMode::Color ? least(largest) : largest.x;
        int next = layer.bricks.next_above(own.ray, sample, own.labelled() ? 0 : layer.paint.shade_of(lowest));
        if (next == sample) {
          const glm::vec4 values = own.shown(float(next++));
          if (is_finite(values)) largest = glm::max(largest, values);
        }
        sample = next;
      }
      picture = layer.paint.cover(picture, layer.paint.color(layer.field, largest));
    }
    composite = {glm::vec3(picture), picture.w};
    return float(span.end);
  }
};

/// Where between two samples on opposite sides of 0 the crossing is, by false position with the Illinois rule.
template <class Function>
VL_KERNEL float refine_crossing(float near, float near_value, float far, float far_value, Function value_at) {
  float hit = far;
  VL_NO_UNROLL
  for (int i = 0; i < 4; ++i) {
    hit = glm::mix(near, far, saturate_unit(near_value / (near_value - far_value)));
    const float value = value_at(hit);
    if (value == 0 || !is_finite(value)) break;
    if ((value < 0) != (far_value < 0)) {
      near = far;
      near_value = far_value;
    } else {
      near_value /= 2;
    }
    far = hit;
    far_value = value;
  }
  return hit;
}

/// Moves `next` to the first sample on the other side of the surface, and returns where the surface is; infinity for
/// none. `value_at` is the value less the level.
template <class Function>
VL_KERNEL float find_crossing(const Bricks& bricks, const TexelRay& ray, int& next, int end, Function value_at) {
  if (next >= end) return INFINITY;
  float before = value_at(float(next));
  while (true) {
    const int sample = glm::max(bricks.next(ray, next), next + 1);
    const bool leapt = sample > next + 1;
    next = sample;
    if (sample >= end) return INFINITY;
    const float value = value_at(float(sample));
    if (leapt && !(value < 0 && before < 0) && !(value >= 0 && before >= 0)) before = value_at(float(sample - 1));
    if ((value < 0) != (before < 0) && is_finite(value) && is_finite(before)) {
      return refine_crossing(float(sample - 1), before, float(sample), value, value_at);
    }
    before = value;
  }
}

/// Each layer's isosurface, or the surface of its labels, in order of depth.
struct LayersIso {
  static constexpr bool kComposites = true;

  template <class Unit>
  static VL_KERNEL_CALL float next_hit(LayerRay<Unit>& own) {
    return find_crossing(own.layer->bricks, own.ray, own.next, own.end, [&](float sample) {
      const float level = own.level(sample);
      return own.labelled() ? (level != 0 ? 1.0F : -1.0F) : level - own.layer->level;
    });
  }

  template <class Unit>
  static VL_KERNEL float trace(const MarchScene& scene, const Ray& ray, const Span& span, Composite& composite) {
    // A span begins with the last sample of the one before, so that no crossing falls between them.
    Span linked = span.uncut();
    linked.first = glm::max(span.first - 1, 0);
    LayerRay<Unit> rays[kMaxLayers];
    float hits[kMaxLayers] = {INFINITY};
    for (int i = 0; i < scene.layer_count; ++i) {
      rays[i] = {scene.layers[i], ray, linked};
      hits[i] = next_hit(rays[i]);
    }
    while (true) {
      int nearest = 0;
      for (int i = 1; i < scene.layer_count; ++i) nearest = hits[i] <= hits[nearest] ? i : nearest;
      const float hit = hits[nearest];
      if (hit == INFINITY) return float(span.end);
      LayerRay<Unit>& own = rays[nearest];
      glm::vec4 values = own.shown(own.labelled() ? float(own.next) : hit);
      if (own.labelled() && values.x == 0) values = own.shown(float(own.next - 1));
      composite.add(own.lit(scene, ray, linked, hit, values, own.layer->surface_color), own.layer->paint.opacity);
      if (composite.alpha >= span.stop) return hit;
      hits[nearest] = next_hit(own);
    }
  }
};

}  // namespace voxloupe
