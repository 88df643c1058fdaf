#pragma once

// From the sums of paths to a picture. The denoiser is the a-trous wavelet filter of Schied and others, "Spatiotemporal
// Variance-Guided Filtering", 2017, without its history. It stops at differences that noise cannot explain, and at the
// edges of a guide, which the marcher draws with no noise. As the variance falls, it therefore fades out.

#include "core/kernel/atomics.hpp"
#include "core/kernel/paint.hpp"
#include "core/kernel/tone_map.hpp"

namespace voxloupe {

/// The mean of each pixel's paths, and the variance of its luminance.
struct Estimates {
  glm::vec4* means;
  float* variances;
};

/// The sums over each pixel's paths.
struct PathSums {
  glm::ivec3 size;
  const glm::vec4* sums;
  const float* squares;
  float samples;

  /// Of the mean's luminance, from 3 x 3 pixels. Few paths say little of their own spread, so then the differences
  /// between the pixels count too.
  VL_KERNEL float variance(glm::ivec3 at) const {
    float mean = 0;
    float mean_square = 0;
    float squared_mean = 0;
    for (int i = 0; i < 9; ++i) {
      const std::size_t index =
          linear_index(glm::clamp(at + glm::ivec3(i % 3 - 1, i / 3 - 1, 0), glm::ivec3(0), size - 1), size);
      const float own = luminance(sums[index]) / samples;
      mean += own / 9;
      mean_square += squares[index] / samples / 9;
      squared_mean += own * own / 9;
    }
    return greater(0,
                   samples < 4 ? (mean_square - mean * mean) / samples : (mean_square - squared_mean) / (samples - 1));
  }
};

struct EstimateJob {
  glm::ivec3 extent;
  PathSums paths;
  Estimates out;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::size_t index = linear_index(at, extent);
    out.means[index] = paths.sums[index] / paths.samples;
    out.variances[index] = paths.variance(at);
  }
};

/// Counts, among one pixel in kStride x kStride, those that show anything and those whose noise can still be seen.
struct NoiseJob {
  static constexpr int kStride = 4;
  static constexpr float kVisible = 0.016F;  // a standard error, as a share of white

  glm::ivec3 extent;
  PathSums paths;
  ToneMap tone_map;
  unsigned* counts;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const glm::vec4 sum = paths.sums[linear_index(at * kStride, paths.size)];
    if (sum.w == 0) return;
    increment_shared(counts);
    const float mean = luminance(sum) / paths.samples;
    const float error = sqrtf(paths.variance(at * kStride));
    const glm::vec3 shown = tone_map.shown({mean, mean + error, 0});
    if (shown.y - shown.x > kVisible) increment_shared(counts + 1);
  }
};

/// One level of the filter: 3 x 3 taps that are `spacing` pixels apart.
struct DenoiseJob {
  // Each of these differences lowers a tap's weight by a factor of e.
  static constexpr float kSteepest = 16;        // in depth, for each pixel's width
  static constexpr float kGuideSquare = 0.03F;  // the square of that in the guide's colour
  static constexpr float kVariances = 16;       // the square of that in luminance, in variances

  glm::ivec3 extent;
  int spacing;
  Estimates from;
  Estimates to;
  const glm::vec4* guide;  // lit from the eye, so that its brightness tells the normal
  const float* depths;
  float least_pixel;  // a pixel's size in the world is this, and this for each unit of depth
  float pixel_per_depth;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::size_t index = linear_index(at, extent);
    const glm::vec4 own = from.means[index];
    const float variance = from.variances[index];
    const glm::vec4 own_guide = guide[index];
    const float depth = depths[index];
    const float per_depth = 1 / (kSteepest * float(spacing) * (least_pixel + pixel_per_depth * fabsf(depth)));
    glm::vec4 sum = own;
    float weights = 1;
    float variances = variance;
    for (int i = 0; i < 9 && (own.w > 0 || own_guide.w > 0); ++i) {
      const glm::ivec3 tap = at + glm::ivec3(i % 3 - 1, i / 3 - 1, 0) * spacing;
      if (i == 4 || tap.x < 0 || tap.y < 0 || tap.x >= extent.x || tap.y >= extent.y) continue;
      const std::size_t other = linear_index(tap, extent);
      const glm::vec4 guide_change = guide[other] - own_guide;
      const float change = luminance(from.means[other] - own);
      const float depth_change = is_finite(depth + depths[other]) ? fabsf(depths[other] - depth) * per_depth : 0;
      const float distance = glm::dot(guide_change, guide_change) / kGuideSquare + depth_change +
                             change * change / (kVariances * (variance + from.variances[other]) + 1e-12F);
      const float weight = (i % 2 == 0 ? 0.25F : 0.5F) * expf(-distance);
      sum += weight * from.means[other];
      weights += weight;
      variances += weight * weight * from.variances[other];
    }
    to.means[index] = sum / weights;
    to.variances[index] = variances / (weights * weights);
  }
};

/// What the paths met is tone mapped, and the background is not.
struct ToneMapJob {
  glm::ivec3 extent;
  const glm::vec4* means;
  ToneMap tone_map;
  glm::vec4 background;
  std::uint32_t* pixels;
  const float* film_depths;
  float* depths;  // a copy of those; null for none

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::size_t index = linear_index(at, extent);
    const glm::vec4 mean = means[index];
    const glm::vec3 color = mean.w > 0 ? tone_map.shown(glm::vec3(mean) / mean.w) : glm::vec3(0);
    pixels[index] = pack_color(over(glm::vec4(color, 1) * mean.w, background));
    if (depths != nullptr) depths[index] = film_depths[index];
  }
};

}  // namespace voxloupe
