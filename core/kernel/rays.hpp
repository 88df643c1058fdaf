#pragma once

// Rays through a scene. Scene space has the world's axes, and the smallest spacing of the visible layers as its unit.

#include "core/kernel/bricks.hpp"
#include "core/kernel/paint.hpp"
#include "core/kernel/random.hpp"
#include "core/kernel/transfer_table.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// Rays stop once they are this opaque.
constexpr float kOpaque = 0.99F;
/// The highlight is the cosine to the power of 32.
constexpr int kHighlightSquarings = 5;

struct Interval {
  float begin;
  float end;
};

/// A box that may be rotated and sheared: the points that its map takes into 0..size.
struct SceneBox {
  glm::mat3 from_scene;
  glm::vec3 offset;
  glm::vec3 size;

  VL_KERNEL TexelRay map(glm::vec3 origin, glm::vec3 step) const {
    return make_texel_ray(from_scene * origin + offset, from_scene * step);
  }

  /// Where a mapped ray crosses each pair of faces first.
  VL_KERNEL glm::vec3 entries(const TexelRay& ray) const {
    return glm::min(-ray.origin * ray.inverse_step, (size - ray.origin) * ray.inverse_step);
  }

  VL_KERNEL Interval inside(const TexelRay& ray) const {
    return {greatest(entries(ray)),
            least(glm::max(-ray.origin * ray.inverse_step, (size - ray.origin) * ray.inverse_step))};
  }
};

struct MarchLayer {
  Field field;
  SceneBox box;  // maps to texels
  Bricks bricks;
  TransferTable table;
  Paint paint;
  float level;
  float gradient_scale;  // brings differences near 1, where their squares neither overflow nor vanish
  glm::vec3 surface_color;
};

/// Samples at origin + i * step, for i from 0 up to `count`.
struct Ray {
  glm::vec3 origin;
  glm::vec3 step;
  int count;
  float face_cosine;  // where the ray starts on a cut, the cosine to that face; otherwise negative
};

/// A run of a ray's samples, and how it is lit.
struct Span {
  int first;
  int end;
  float cosine = -1;     // if not negative, it stands in for the gradient's
  float stop = kOpaque;  // the opacity at which to stop

  /// A surface has no inside to show on a cut, so it keeps its own normal there, unless it is not to be lit at all.
  VL_KERNEL Span uncut() const { return {first, end, cosine == 0 ? 0.0F : -1.0F, stop}; }
};

/// Front-to-back compositing.
struct Composite {
  glm::vec3 color{0};
  float alpha = 0;

  VL_KERNEL void add(glm::vec3 lit, float opacity) {
    const float weight = opacity * (1 - alpha);
    color += lit * weight;
    alpha += weight;
  }

  VL_KERNEL void add(glm::vec4 premultiplied) {
    color += glm::vec3(premultiplied) * (1 - alpha);
    alpha += premultiplied.w * (1 - alpha);
  }

  VL_KERNEL glm::vec4 rgba() const { return {color, alpha}; }
};

/// `cosine` is that between the ray and the normal, and 0 where there is no normal. `color` is premultiplied by
/// `coverage`.
VL_KERNEL glm::vec3 shade(const Light& light, glm::vec3 color, float cosine, float coverage = 1) {
  float highlight = cosine;
  VL_UNROLL
  for (int i = 0; i < kHighlightSquarings; ++i) highlight *= highlight;
  return color * (light.ambient + light.diffuse * cosine) + light.specular * highlight * coverage;
}

/// From differences along the texel axes, and a direction of length 1 in the scene.
VL_KERNEL float facing_cosine(const MarchLayer& layer, glm::vec3 differences, glm::vec3 direction) {
  const glm::vec3 gradient = differences * layer.box.from_scene;
  return saturate_unit(fabsf(glm::dot(gradient, direction)) * inverse_root(glm::dot(gradient, gradient) + 1e-30F));
}

/// The layers of a 3D picture, and the part of space that is drawn.
struct MarchScene {
  float step;
  Light light;
  bool shaded;
  bool cropped;
  SceneBox crop;
  bool cut;
  glm::vec4 plane;      // a unit normal and an offset; the cut leaves out the positive side
  TextureView normals;  // of the only layer, for a Pace that reads them
  int layer_count;
  MarchLayer layers[kMaxLayers];

  /// The samples of a ray that starts at `origin`, the first of them `phase` steps past where it enters what is drawn.
  VL_KERNEL Ray clip(glm::vec3 origin, glm::vec3 direction, float earliest, float phase) const {
    Interval within{INFINITY, -INFINITY};
    VL_NO_UNROLL
    for (int i = 0; i < layer_count; ++i) {
      const Interval box = layers[i].box.inside(layers[i].box.map(origin, direction));
      if (box.begin < box.end) within = {glm::min(within.begin, box.begin), glm::max(within.end, box.end)};
    }
    within.begin = glm::max(within.begin, earliest);
    float face_cosine = -1;
    if (cropped) {
      const TexelRay ray = crop.map(origin, direction);
      const Interval box = crop.inside(ray);
      if (box.begin > within.begin + 0.01F) {
        const glm::vec3 normal = glm::vec3(glm::equal(crop.entries(ray), glm::vec3(box.begin))) * crop.from_scene;
        face_cosine = fabsf(glm::dot(glm::normalize(normal), direction));
      }
      within = {glm::max(within.begin, box.begin), glm::min(within.end, box.end)};
    }
    if (cut) {
      const float approach = glm::dot(glm::vec3(plane), direction);
      const float crossing = -glm::dot(plane, glm::vec4(origin, 1)) / approach;
      if (approach >= 0) {
        within.end = glm::min(within.end, crossing);
      } else if (crossing > within.begin) {
        within.begin = crossing;
        face_cosine = -approach;
      }
    }
    const float samples = (within.end - within.begin) / step - phase;
    if (!(samples > 0)) return {origin, direction * step, 0, -1};
    return {origin + direction * (within.begin + phase * step), direction * step,
            int(ceilf(glm::min(samples, 0x1p22F))), face_cosine};
  }
};

/// One pass's rays through the pixels of a picture.
struct RayGrid {
  glm::vec3 eye;
  glm::vec3 forward;  // of length 1
  glm::vec3 right;    // for each pixel: a change of the direction or, if orthographic, of the origin
  glm::vec3 down;
  glm::vec2 to_offset;  // from a pixel to its offset from the centre, jitter included
  bool orthographic;
  bool jitter;
  int pass;

  VL_KERNEL Ray ray(const MarchScene& scene, glm::ivec2 pixel) const {
    const glm::vec2 offset = glm::vec2(pixel) + to_offset;
    const glm::vec3 aside = right * offset.x + down * offset.y;
    const glm::vec3 toward = orthographic ? forward : forward + aside;
    return scene.clip(orthographic ? eye + aside : eye, toward * inverse_root(glm::dot(toward, toward)),
                      orthographic ? -INFINITY : 0, jitter ? noise(pixel, 0) : 0);
  }

  /// From 0 to 1: unrelated from pixel to pixel, and evenly spread over the passes. `dimension` is below 6.
  VL_KERNEL float noise(glm::ivec2 pixel, int dimension) const {
    const std::uint32_t hash =
        scramble(std::uint32_t(pixel.x) * 0x9e3779b1U + std::uint32_t(pixel.y) * 0x85ebca77U + dimension);
    // The fractional parts of the roots of small primes.
    constexpr std::uint32_t kStrides[] = {0x9e3779b9U, 0x6a09e667U, 0xbb67ae85U, 0xa54ff53aU, 0x510e527fU, 0x9b05688cU};
    return unit_fraction(hash + kStrides[dimension] * std::uint32_t(pass));
  }
};

}  // namespace voxloupe
