#pragma once

// Empty-space skipping: the range of values in each brick, and the distance from each to the nearest that shows.

#include "core/kernel/transfer_table.hpp"

namespace voxloupe {

struct BrickGrid {
  glm::ivec3 count;
  int edge;  // in voxels

  VL_KERNEL glm::ivec3 brick_at(glm::vec3 texel) const {
    return glm::clamp(glm::ivec3(texel * (1.0F / float(edge))), glm::ivec3(0), count - 1);
  }
  VL_KERNEL std::size_t index(glm::ivec3 brick) const { return linear_index(brick, count); }
};

/// Bounds on level_of at any finite sample in a brick. With none, low is above high.
struct alignas(8) BrickRange {
  float low;
  float high;
};

struct BrickRangeJob {
  glm::ivec3 extent;
  Field field;
  int edge;
  BrickRange* ranges;

  /// Bounds for every blend of values whose channels lie within bounds.
  VL_KERNEL BrickRange reduced(glm::vec4 low, glm::vec4 high) const {
    const glm::vec4 a = real_values(field, low);
    const glm::vec4 b = real_values(field, high);
    low = glm::min(a, b);
    high = glm::max(a, b);
    switch (field.mode) {
      case ChannelMode::Single:
        return {low[field.channel], high[field.channel]};
      case ChannelMode::Color:
        return {greatest(low), greatest(high)};
      case ChannelMode::Sum:
        return {combine_channels(field.mode, low), combine_channels(field.mode, high)};
      case ChannelMode::Magnitude:
        return {combine_channels(field.mode, glm::clamp(glm::vec4(0), low, high)),
                combine_channels(field.mode, glm::max(-low, high))};
      case ChannelMode::Phase:
        break;
    }
    return {-3.1416F, 3.1416F};
  }

  // Trilinear samples reach one voxel past a brick and cubic ones two, so its range includes that apron. A B-spline
  // stays within the range of its coefficients.
  template <class Unit>
  VL_KERNEL void run(glm::ivec3 brick) const {
    const bool cubic = field.filter == Filter::Cubic;
    const TextureView& view = cubic ? field.spline : field.texture;
    const int apron = cubic ? 2 : 1;
    const glm::ivec3 first = brick * edge - apron;
    const glm::ivec3 end = glm::min((brick + 1) * edge, view.size) + apron;
    glm::vec4 low(INFINITY);
    glm::vec4 high(-INFINITY);
    const auto include = [&](glm::vec4 value) {
      VL_UNROLL
      for (int c = 0; c < 4; ++c) {
        if (c == view.channels) break;
        if (!is_finite(value[c])) continue;
        low[c] = glm::min(low[c], value[c]);
        high[c] = glm::max(high[c], value[c]);
      }
    };
    for (int z = first.z; z < end.z; ++z) {
      for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
          const glm::ivec3 texel = address_texel(view, {x, y, z});
          if (!is_border(texel)) include(Unit::template texel<glm::vec4>(view, texel));
        }
      }
    }
    const bool at_edge = is_border(first) || glm::any(glm::greaterThan(end, view.size));
    if (field.has_border && at_edge) include(glm::vec4(field.border));
    if (is_signed_integer(view.type)) {  // the unit lifts the lowest value by one, and rounds 8 bits unevenly
      const float slack = view.type == ScalarType::I8 ? 0.004F : 0;
      high = glm::max(high, -full_scale(view.type)) + slack;
      low -= slack;
    }
    const bool nothing = field.mode == ChannelMode::Single ? low[field.channel] > high[field.channel] : low.x > high.x;
    ranges[linear_index(brick, extent)] = nothing ? BrickRange{INFINITY, -INFINITY} : reduced(low, high);
  }
};

/// Distances are counted in bricks along the longest axis, up to this.
constexpr int kFarthestBrick = 32;

/// Writes 0 for each brick that can show, and kFarthestBrick for the others.
struct OccupancyJob {
  enum class Test { Opaque, Labelled, Crosses, Above };

  glm::ivec3 extent;
  const BrickRange* ranges;
  Test test;
  float level;          // for Crosses and Above
  TransferTable table;  // for Opaque
  std::uint8_t* distances;

  VL_KERNEL bool shows(BrickRange range) const {
    if (range.low > range.high) return false;
    if (test == Test::Labelled) return range.low != 0 || range.high != 0;
    if (test == Test::Above) return range.high > level;
    const float rounding = 2e-7F * glm::max(fabsf(range.low), fabsf(range.high));
    range = {range.low - rounding, range.high + rounding};
    if (test == Test::Crosses) return !(range.high < level) && !(range.low >= level);
    return table.any_opaque(range.low, range.high);
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 brick) const {
    const std::size_t index = linear_index(brick, extent);
    distances[index] = shows(ranges[index]) ? 0 : kFarthestBrick;
  }
};

/// One axis of the Chebyshev distance transform.
struct DistanceJob {
  glm::ivec3 extent;
  int axis;
  const std::uint8_t* from;
  std::uint8_t* to;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 brick) const {
    const std::uint8_t* here = from + linear_index(brick, extent);
    const auto stride = std::ptrdiff_t(linear_index(unit_step(axis), extent));
    const int before = axis == 0 ? brick.x : (axis == 1 ? brick.y : brick.z);
    const int after = extent[axis] - 1 - before;
    int distance = *here;
    for (int k = 1; k < distance; ++k) {
      const int nearer = glm::min(here[-glm::min(k, before) * stride], here[glm::min(k, after) * stride]);
      distance = glm::min(distance, glm::max(k, nearer));
    }
    to[here - from] = std::uint8_t(distance);
  }
};

/// A ray's samples in one texture's texel coordinates.
struct TexelRay {
  glm::vec3 origin;
  glm::vec3 step;
  glm::vec3 inverse_step;

  VL_KERNEL glm::vec3 at(float sample) const { return origin + step * sample; }

  /// The first sample after `sample` that lies outside the bricks within `reach` of `brick`.
  VL_KERNEL int leave(const BrickGrid& grid, glm::ivec3 brick, int reach, int sample) const {
    const glm::vec3 ahead(step.x < 0 ? brick.x - reach : brick.x + reach + 1,
                          step.y < 0 ? brick.y - reach : brick.y + reach + 1,
                          step.z < 0 ? brick.z - reach : brick.z + reach + 1);
    const float exit = least((ahead * float(grid.edge) - origin) * inverse_step);
    return glm::max(int(ceilf(exit)), sample + 1);
  }
};

VL_KERNEL TexelRay make_texel_ray(glm::vec3 origin, glm::vec3 step) {
  const auto inverse = [](float part) { return fabsf(part) > 1e-12F ? 1 / part : (part < 0 ? -1e12F : 1e12F); };
  return {origin, step, {inverse(step.x), inverse(step.y), inverse(step.z)}};
}

/// A layer's bricks, for one transfer function, level or window. Without distances, nothing is skipped.
struct Bricks {
  BrickGrid grid;
  const BrickRange* ranges;
  const std::uint8_t* distances;

  /// `sample` if it can show; otherwise a later one, with none that can show before it.
  VL_KERNEL int leap(const TexelRay& ray, int sample) const {
    if (distances == nullptr) return sample;
    const glm::ivec3 brick = grid.brick_at(ray.at(float(sample)));
    const int distance = distances[grid.index(brick)];
    return distance == 0 ? sample : ray.leave(grid, brick, distance - 1, sample);
  }
};

}  // namespace voxloupe
