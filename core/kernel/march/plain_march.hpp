#pragma once

// The plain march, to which the marcher is held. It takes every sample of every layer through the slices' own filters,
// and every normal, and it skips nothing.

#include "core/kernel/march/one_lane.hpp"

namespace voxloupe::one_lane {

/// What one layer puts at one sample.
struct Fragment {
  Vec3 color;  // premultiplied
  float alpha;
  float offset;  // from the sample: 0, or down to -1 for a surface that lies before it
};

VL_LANES Fragment lit_fragment(const Light& light, Int color, float cosine, float alpha, float offset = 0) {
  return {lit(light, unpack_color30(color) * alpha, cosine, alpha), alpha, offset};
}

/// One layer along one ray.
template <class Unit>
struct PlainTrack {
  const MarchLayer* layer;
  LayerRay own;
  Face face;
  float material;                  // the label, 1 inside an isosurface, or a MIP's largest level
  Int color;                       // of that label or level
  BoxRay volume_ray = own.texels;  // `own` follows the bricks of a streamed layer
  BrickSpan span = no_brick(0, 1);
  bool has_brick = true;

  /// Whether the sample has voxels to read. A coarse level is sampled as densely as the volume would be.
  VL_LANES bool reaches(float sample) {
    if (sample < own.first || sample >= own.end) return false;
    if (layer->bricks != nullptr && sample >= span.end) find_brick(sample);
    return has_brick;
  }

  VL_LANES_CALL void find_brick(float sample) {
    has_brick = enter_brick(*layer->bricks, true, volume_ray, sample, own.texels, span);
  }

  VL_LANES Vec3 in_volume(const Vec3& gradient) const { return gradient * span.gradient_weights; }

  VL_LANES glm::vec3 at(float sample) const {
    const Vec3 p = sample_point(*layer, own.texels, sample);
    return {p.x, p.y, p.z};
  }

  VL_LANES_CALL glm::vec4 shown(glm::vec3 p) const {
    return sample_field<Unit>(layer->field, p * layer->field.texel_size);
  }

  VL_LANES float level(glm::vec3 p) const { return level_of(layer->field, shown(p)); }

  VL_LANES Int channel_color(glm::vec3 p) const { return voxloupe::pack_color30(layer->paint.channel_color(shown(p))); }

  VL_LANES_CALL float label_of(glm::ivec3 texel) const {
    return shown_values(layer->field, addressed_texel<Unit>(layer->field, texel)).x;
  }

  VL_LANES float label(glm::vec3 p) const {
    if (!layer->smooth_labels) return shown(p).x;
    const glm::vec3 lower = glm::floor(p - 0.5F);
    float corners[8];
    for (int i = 0; i < 8; ++i) corners[i] = label_of(glm::ivec3(lower) + cell_corner(i));
    return vote(corners, broadcast(p - 0.5F - lower));
  }

  VL_LANES float label_cosine(const KeyLight& key, const Ray& ray, glm::vec3 p, float wanted) const {
    const glm::vec3 lower = glm::floor(p - 0.5F);
    const glm::vec3 share = p - 0.5F - lower;
    Vec3 gradient = splat(0);
    VL_NO_UNROLL
    for (int i = 0; i < 64; ++i) {
      const glm::ivec3 tap(i & 3, (i >> 2) & 3, i >> 4);
      if (label_of(glm::ivec3(lower) + tap - 1) != wanted) continue;
      const LabelTap x = label_tap(tap.x, share.x);
      const LabelTap y = label_tap(tap.y, share.y);
      const LabelTap z = label_tap(tap.z, share.z);
      gradient =
          gradient + Vec3{x.slope * y.weight * z.weight, x.weight * y.slope * z.weight, x.weight * y.weight * z.slope};
    }
    return label_light_cosine(key, *layer, in_volume(gradient), ray.direction);
  }

  /// As level_gradient gives it.
  VL_LANES_CALL glm::vec3 gradient(glm::vec3 p) const {
    glm::vec3 differences(0);
    VL_NO_UNROLL
    for (int side = 0; side < 6; ++side) {
      const glm::vec3 offset = glm::vec3(unit_step(side / 2)) * (side % 2 == 0 ? 1.0F : -1.0F);
      differences += offset * level(p + offset);
    }
    return differences * layer->gradient_scale;
  }

  VL_LANES float level_cosine(const KeyLight& key, const Ray& ray, glm::vec3 p) const {
    return light_cosine(key, layer->box, in_volume(broadcast(gradient(p))), ray.direction);
  }

  VL_LANES Fragment volume(const MarchScene& scene, const Ray& ray, float sample, bool shaded) {
    const glm::vec3 p = at(sample);
    const float value = level(p);
    const TransferEntry entry = layer->table.entries[layer->table.index(value)];
    float alpha = is_finite(value) ? entry.alpha : 0;
    if (alpha > 0 && layer->boundary_scale > 0)
      alpha *= saturate_unit(glm::length(gradient(p)) * layer->boundary_scale);
    if (sample == own.first && sample < face.end) face.end = face.solid_end(*layer, sample, alpha);
    if (alpha == 0) {
      face.end = 0;
      return {};
    }
    const float cosine = !shaded ? 0 : (sample < face.end ? face.cosine : level_cosine(scene.key, ray, p));
    return lit_fragment(scene.light, layer->colored() ? channel_color(p) : entry.color, cosine, alpha);
  }

  VL_LANES Fragment isosurface(const MarchScene& scene, const Ray& ray, float sample) {
    const float before = material;
    material = iso_material(*layer, level(at(sample)));
    if (material == before) return {};
    float hit = sample;
    float cosine = face.cosine;
    if (sample > own.first) {
      CrossingSearch search = search_before(sample);
      for (int turn = 0; turn < CrossingSearch::kTurns; ++turn)
        search.learn(turn, level(at(search.guess)) - layer->level);
      hit = search.guess;
      cosine = search.found() ? level_cosine(scene.key, ray, at(hit)) : -1;
    }
    if (cosine < 0) return {};
    return lit_fragment(scene.light, layer->colored() ? channel_color(at(hit)) : layer->surface_color, cosine,
                        layer->opacity, hit - sample);
  }

  VL_LANES Fragment labels(const MarchScene& scene, const Ray& ray, float sample) {
    const float before = material;
    material = label(at(sample));
    if (!is_finite(material)) material = 0;
    const bool on_face = sample == own.first && face.cosine >= 0;
    const bool surface = layer->mode == RenderMode::Iso;
    if (material != before) {
      const float met = material != 0 ? material : before;
      color = label_colors(layer->paint, true, met);
      if (!on_face) face.cosine = label_cosine(scene.key, ray, at(sample), met);
    }
    const bool shows = surface ? material != before && (sample > own.first || on_face) : material != 0;
    return shows ? lit_fragment(scene.light, color, face.cosine, layer->opacity) : Fragment{};
  }

  VL_LANES Fragment glow(float sample) {
    const float value = level(at(sample));
    if (!exceeds(*layer, value, material)) return {};
    const Vec3 before = unpack_color30(color);
    material = value;
    color = voxloupe::pack_color30(layer->paint.color(layer->field, shown(at(sample))));
    return {(unpack_color30(color) - before) * layer->opacity};
  }
};

template <class Unit>
class PlainMarcher {
 public:
  static constexpr bool kAllModes = true;

  VL_LANES PlainMarcher(const MarchScene& scene, const MarchQuality* qualities, const Ray& ray)
      : scene_(scene), ray_(ray), shaded_(qualities[0].normals != Normals::None) {
    for (int i = 0; i < scene.layer_count; ++i) {
      const MarchLayer& layer = scene.layers[i];
      const LayerRay own = into_layer(scene, layer, ray);
      tracks_[i] = {&layer, own, entry_face(scene, layer, ray, own),
                    layer.mode == RenderMode::Mip ? projection_floor(layer) : 0};
    }
  }

  VL_LANES_CALL void advance(float end, Composite& composite) {
    for (; float(next_) < end && composite.open(); ++next_) {
      const auto sample = float(next_);
      Fragment fragments[kMaxLayers];
      float alpha = 0;
      float offset = 0;
      for (int i = 0; i < scene_.layer_count; ++i) {
        PlainTrack<Unit>& track = tracks_[i];
        fragments[i] = track.reaches(sample) ? fragment(track, sample) : Fragment{};
        alpha = mixed_alpha(alpha, fragments[i].alpha, scene_.layers[i].paint.blend);
        offset = lesser(offset, fragments[i].offset);
      }
      const float transmittance = composite.absorb(alpha, sample + offset);
      for (int i = 0; i < scene_.layer_count; ++i) {
        float visibility = transmittance;
        for (int other = 0; other < scene_.layer_count; ++other) {
          if (!may_cover(scene_, other, i) || !covers(other, fragments[other].offset, i, fragments[i].offset)) continue;
          visibility *= 1 - fragments[other].alpha;
        }
        composite.color = composite.color + fragments[i].color * visibility;
      }
    }
  }

  VL_LANES float stride() const {
    float least = INFINITY;
    for (int i = 0; i < scene_.layer_count; ++i) least = lesser(least, tracks_[i].span.stride);
    return least;
  }

 private:
  VL_LANES Fragment fragment(PlainTrack<Unit>& track, float sample) const {
    if (track.layer->mode == RenderMode::Mip) return track.glow(sample);
    if (track.layer->labelled()) return track.labels(scene_, ray_, sample);
    return track.layer->mode == RenderMode::Iso ? track.isosurface(scene_, ray_, sample)
                                                : track.volume(scene_, ray_, sample, shaded_);
  }

  const MarchScene& scene_;
  Ray ray_;
  bool shaded_;
  int next_ = 0;
  PlainTrack<Unit> tracks_[kMaxLayers];
};

template <class Unit>
struct PlainProjector {
  static VL_LANES Vec3 largest(const ProjectJob& job, int index, const LayerRay& own) {
    PlainTrack<Unit> track{&job.scene.layers[index], own};
    glm::vec3 found(projection_floor(*track.layer));
    for (int sample = int(own.first); float(sample) < own.end; ++sample) {
      if (!track.reaches(float(sample))) continue;
      const glm::vec4 values = track.shown(track.at(float(sample)));
      for (int c = 0; c < 3; ++c) found[c] = is_finite(values[c]) ? greater(found[c], values[c]) : found[c];
    }
    return broadcast(found);
  }
};

/// What draws a job plainly.
template <class Job, class Unit>
using PlainTracer = std::conditional_t<std::same_as<Job, ProjectJob>, PlainProjector<Unit>, PlainMarcher<Unit>>;

}  // namespace voxloupe::one_lane
