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

  /// A cut shows the material's inside, whose gradient is only noise. So its first samples are lit as a flat face.
  VL_KERNEL int face_end(const Ray& ray) const {
    return ray.face_cosine < 0 ? 0 : glm::min(int(2.5F / scene.step) + 1, ray.count);
  }
};

/// Draws one pass of a 3D picture.
template <class Tracer>
struct MarchJob : MarchPass {
  template <class Unit>
  VL_KERNEL glm::vec4 composited(const Ray& ray, glm::ivec3 at) const {
    const int face = face_end(ray);
    int sheet = sheet_sample(ray);
    Composite composite;
    VL_NO_UNROLL
    for (int first = 0; composite.alpha < kOpaque;) {
      if (first == sheet) {
        const glm::vec4 color = sheet_color(at) * (1 - composite.alpha);
        composite = {composite.color + glm::vec3(color), composite.alpha + color.w};
        sheet = -1;
        continue;
      }
      if (first >= ray.count) break;
      const int end = glm::min(first < face ? face : ray.count, sheet < 0 ? ray.count : sheet);
      Tracer::template trace<Unit>(scene, ray, {first, end, first < face ? ray.face_cosine : -1}, composite);
      first = end;
    }
    return {composite.color, composite.alpha};
  }

  /// What is in front of the slice plane shows where it is the brighter.
  template <class Unit>
  VL_KERNEL glm::vec4 projected(const Ray& ray, glm::ivec3 at) const {
    const int sheet = sheet_sample(ray);
    glm::vec4 picture(0);
    VL_NO_UNROLL
    for (int part = sheet > 0 ? 0 : 1; part < 2; ++part) {
      const Span span = part == 0 ? Span{0, sheet} : Span{glm::max(sheet, 0), ray.count};
      Composite composite;
      if (span.first < span.end) Tracer::template trace<Unit>(scene, ray, span, composite);
      const glm::vec4 color(composite.color, composite.alpha);
      picture = glm::max(picture, part == 1 && sheet >= 0 ? over(sheet_color(at), color) : color);
    }
    return picture;
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const Ray ray = grid.ray(scene, at);
    glm::vec4 color;
    if constexpr (Tracer::kComposites) {
      color = composited<Unit>(ray, at);
    } else {
      color = projected<Unit>(ray, at);
    }
    pixels[linear_index(at, extent)] = pack_color(over(color, background));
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
        const float height = 2 * grid.noise(at, 2 * turn) - 1;
        const float angle = 6.2831853F * grid.noise(at, 2 * turn + 1);
        const glm::vec3 anywhere(sqrtf(1 - height * height) * glm::vec2(cosf(angle), sinf(angle)), height);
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
    brightness *= 1 + 0.18F * (shadow_strength + occlusion_strength);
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
