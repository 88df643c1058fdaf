#pragma once

#include "core/kernel/scalar_tracers.hpp"

namespace voxloupe {

/// What the jobs of one pass have in common.
struct MarchPass {
  glm::ivec3 extent;
  std::uint32_t* pixels;
  glm::vec4 background;
  bool has_sheet;  // `pixels` hold the slice plane as the camera sees it
  RayGrid grid;
  MarchScene scene;

  /// The first sample behind the slice plane; -1 where the ray does not cross it.
  VL_KERNEL int sheet_sample(const Ray& ray) const {
    if (!has_sheet || ray.count == 0) return -1;
    const float crossing =
        -glm::dot(scene.plane, glm::vec4(ray.origin, 1)) / glm::dot(glm::vec3(scene.plane), ray.step);
    return crossing > -1.05F && crossing < float(ray.count) ? glm::max(int(ceilf(crossing - 0.05F)), 0) : -1;
  }

  /// Where the slice is dark it is translucent, so that its air does not hide the volume.
  VL_KERNEL glm::vec4 sheet_color(glm::ivec3 at) const {
    const glm::vec4 color = unpack_color(pixels[linear_index(at, extent)]);
    return color * glm::mix(0.35F, 1.0F, saturate_unit(greatest(color) * 8));
  }

  /// The samples before the slice plane (0) or behind it (1). Without a plane, all are behind.
  static VL_KERNEL Span side(const Ray& ray, int sheet, int index) {
    return index == 0 ? Span{0, glm::max(sheet, 0)} : Span{glm::max(sheet, 0), ray.count};
  }

  /// A ray is composited in four parts: two before the slice plane, and two behind it. The first of each two is lit as
  /// a flat face where the ray starts on a cut, since the gradient inside a material is only noise. Most parts are
  /// empty.
  static constexpr int kParts = 4;

  VL_KERNEL Span part(const Ray& ray, int sheet, int index) const {
    const Span whole = side(ray, sheet, index / 2);
    const int first = whole.first;
    const int end = whole.end;
    const int face = glm::clamp(ray.face_cosine < 0 ? 0 : int(2.5F / scene.step) + 1, first, end);
    return index % 2 == 0 ? Span{first, face, ray.face_cosine} : Span{face, end};
  }

  /// Of a MIP, what is in front of the slice plane shows where it is the brighter.
  VL_KERNEL glm::vec4 with_sheet(glm::vec4 front, glm::vec4 back, int sheet, glm::ivec3 at) const {
    return sheet < 0 ? back : glm::max(front, over(sheet_color(at), back));
  }

  VL_KERNEL void write(glm::ivec3 at, glm::vec4 color) const {
    pixels[linear_index(at, extent)] = pack_color(over(color, background));
  }
};

/// Draws one pass of a 3D picture.
template <class Tracer>
struct MarchJob : MarchPass {
  template <class Unit>
  VL_KERNEL glm::vec4 composited(const Ray& ray, int sheet, glm::ivec3 at) const {
    Composite composite;
    VL_NO_UNROLL
    for (int index = sheet < 0 && ray.face_cosine < 0 ? kParts - 1 : 0; index < kParts; ++index) {
      if (index == 2 && sheet >= 0) composite.add(sheet_color(at));
      const Span span = part(ray, sheet, index);
      if (span.first < span.end && composite.alpha < kOpaque) Tracer::template trace<Unit>(scene, ray, span, composite);
    }
    return composite.rgba();
  }

  template <class Unit>
  VL_KERNEL glm::vec4 projected(const Ray& ray, int sheet, glm::ivec3 at) const {
    Composite front;
    Composite back;
    VL_NO_UNROLL
    for (int index = sheet < 0 ? 1 : 0; index < 2; ++index) {
      const Span span = side(ray, sheet, index);
      front = back;
      back = {};
      if (span.first < span.end) Tracer::template trace<Unit>(scene, ray, span, back);
    }
    return with_sheet(front.rgba(), back.rgba(), sheet, at);
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const Ray ray = grid.ray(scene, at);
    if constexpr (Tracer::kComposites) {
      write(at, composited<Unit>(ray, sheet_sample(ray), at));
    } else {
      write(at, projected<Unit>(ray, sheet_sample(ray), at));
    }
  }
};

/// Darkens a pass by shadows and ambient occlusion. Each pixel picks one point on its ray, as likely as that point is
/// to be seen, and looks from there towards a soft light and in one direction of the sky.
template <class Tracer>
struct ShadowJob : MarchPass {
  glm::vec3 to_light;
  float shadow_strength;
  float occlusion_strength;
  float occlusion_reach;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    std::uint32_t& pixel = pixels[linear_index(at, extent)];
    if (pixel == 0) return;
    Ray ray = grid.ray(scene, at);
    const glm::vec3 back = ray.step / -scene.step;
    const glm::vec4 color = unpack_color(pixel);
    const int sheet = sheet_sample(ray);
    Span span{0, sheet < 0 ? ray.count : sheet, 0, glm::min(color.w, kOpaque) * (0.02F + 0.95F * grid.noise(at, 1))};
    glm::vec3 point(0);
    float brightness = 1;
    // One loop for the three rays keeps one copy of the tracer in the code.
    VL_NO_UNROLL
    for (int turn = 0; turn < 3; ++turn) {
      const float strength = turn == 1 ? shadow_strength : occlusion_strength;
      if (turn > 0) {
        if (strength == 0) continue;
        const glm::vec3 anywhere = on_sphere({grid.noise(at, 2 * turn), grid.noise(at, 2 * turn + 1)});
        const glm::vec3 direction = glm::normalize(turn == 1 ? to_light + 0.22F * anywhere : 1.01F * back + anywhere);
        ray = scene.clip(point, direction, 1.5F, grid.noise(at, 0));
        span = {0, turn == 1 ? ray.count : glm::min(ray.count, int(occlusion_reach / scene.step)), 0, 0.95F};
      }
      Composite seen;
      const float stopped = Tracer::template trace<Unit>(scene, ray, span, seen);
      if (turn > 0) {
        brightness *= 1 - strength * seen.alpha;
      } else if (seen.alpha >= span.stop) {
        point = ray.origin + ray.step * stopped + 1.5F * back;  // lifted off the surface, lest it shadow itself
      } else {
        return;
      }
    }
    // Some of the lost light is given back, so that open surfaces stay as bright as without shadows.
    brightness *= 1 + 0.12F * (shadow_strength + occlusion_strength);
    pixel = pack_color({glm::vec3(color) * brightness, color.w});
  }
};

/// Adds a pass to the sums of those before it, and leaves their mean over the background.
struct AverageJob {
  glm::ivec3 extent;
  std::uint32_t* pixels;
  glm::u16vec4* sums;
  int passes_before;
  glm::vec4 background;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::size_t index = linear_index(at, extent);
    glm::u16vec4 sum(unpack_color(pixels[index]) * 255.0F + 0.5F);
    if (passes_before > 0) sum += sums[index];
    sums[index] = sum;
    pixels[index] = pack_color(over(glm::vec4(sum) / (255.0F * float(passes_before + 1)), background));
  }
};

}  // namespace voxloupe
