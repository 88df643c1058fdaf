#pragma once

// Jobs that read one texture and write another, from each voxel's neighbours.

#include <numbers>
#include <vector>

#include "core/kernel/field.hpp"
#include "core/kernel/map_part.hpp"

namespace voxloupe {

/// Convolves real values along one axis. Each invocation writes kRun voxels, and so reads each of theirs only once.
struct ConvolveJob {
  static constexpr int kRun = 8;

  glm::ivec3 extent;  // the size, in runs along `axis`
  Field field;
  TextureView out;
  int axis;
  int radius;
  const float* weights;  // 2 radius + 1 of them, between kRun - 1 zeros on each side

  template <class Unit, class Value>
  VL_KERNEL void convolve(glm::ivec3 at) const {
    const glm::ivec3 step = unit_step(axis);
    const glm::ivec3 first = at + at * step * (kRun - 1);
    const int start = first.x * step.x + first.y * step.y + first.z * step.z;
    const int size = out.size[axis];
    const Address mode = field.texture.address[axis];
    const auto value_at = [&](int tap) {
      const int index = address_index(start - radius + tap, size, mode);
      const Value stored =
          index < 0 ? Value(field.border) : Unit::template texel<Value>(field.texture, first + step * (index - start));
      return stored * field.slope + field.intercept;
    };

    // Each sum is of the differences from its own voxel, so that a constant region stays exactly as it is.
    Value centres[kRun];
    VL_UNROLL
    for (int i = 0; i < kRun; ++i) centres[i] = value_at(radius + i);
    Value sums[kRun] = {};
    const int taps = 2 * radius + kRun;
    VL_UNROLL_BY(8)
    for (int tap = 0; tap < taps; ++tap) {
      const Value value = value_at(tap);
      VL_UNROLL
      for (int i = 0; i < kRun; ++i) sums[i] += (value - centres[i]) * weights[tap + kRun - 1 - i];
    }
    VL_UNROLL
    for (int i = 0; i < kRun; ++i) {
      sums[i] += centres[i];
      // The padding's zeros would carry a NaN past the radius, so such a voxel is summed again without them.
      if (!is_finite(sums[i])) {
        sums[i] = Value(0);
        VL_NO_UNROLL
        for (int tap = 0; tap <= 2 * radius; ++tap) sums[i] += value_at(tap + i) * weights[tap + kRun - 1];
      }
      if (start + i < size) Unit::store(out, first + step * i, sums[i]);
    }
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    if (out.channels == 1) {
      convolve<Unit, float>(at);
    } else {
      convolve<Unit, glm::vec4>(at);
    }
  }
};

/// The prefilter's taps fall by 0.268 each, so those past this reach are below float precision.
constexpr int kPrefilterReach = 13;

/// Along each axis, they turn values into the coefficients of the cubic B-spline through them.
inline std::vector<float> prefilter_weights() {
  using std::numbers::sqrt3;
  std::vector<float> weights;
  for (int k = -kPrefilterReach; k <= kPrefilterReach; ++k) {
    weights.push_back(float(sqrt3 * std::pow(sqrt3 - 2, std::abs(k))));
  }
  return weights;
}

/// Copies stored values, with the mean of the finite neighbours in place of each that is not finite.
struct InpaintJob {
  // As far as the spline reaches, so that the edge of a masked region is continued.
  static constexpr int kReach = 2;
  static constexpr int kWidth = 2 * kReach + 1;

  glm::ivec3 extent;
  Field field;
  TextureView out;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    glm::vec4 value = Unit::template texel<glm::vec4>(field.texture, at);
    if (!is_finite(value)) {
      glm::vec4 sum(0);
      glm::vec4 total(0);
      VL_NO_UNROLL
      for (int i = 0; i < kWidth * kWidth * kWidth; ++i) {
        const glm::ivec3 offset = glm::ivec3(i % kWidth, i / kWidth % kWidth, i / (kWidth * kWidth)) - kReach;
        const float distance = glm::dot(glm::vec3(offset), glm::vec3(offset));
        const glm::vec4 neighbour = addressed_texel<Unit>(field, at + offset);
        for (int c = 0; c < 4; ++c) {
          if (!is_finite(neighbour[c])) continue;
          const float weight = 1 / (distance * distance * distance);
          sum[c] += neighbour[c] * weight;
          total[c] += weight;
        }
      }
      for (int c = 0; c < 4; ++c) {
        if (!is_finite(value[c])) value[c] = total[c] > 0 ? sum[c] / total[c] : 0;
      }
    }
    Unit::store(out, at, value);
  }
};

/// Stores the central differences of each voxel's level as i8. Filtering these gives the central differences of the
/// filtered values, but for their scale. That is the range of the voxels around, and not their own length, so that a
/// strong edge still outweighs the noise beside it.
struct NormalJob {
  glm::ivec3 extent;
  MapPart part;
  Field field;
  TextureView out;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    field.is_scalar() ? store<Unit, true>(part.cell(at)) : store<Unit, false>(part.cell(at));
  }

  template <class Unit, bool kScalar>
  VL_KERNEL float level(glm::ivec3 texel) const {
    if constexpr (kScalar) return Unit::template texel<float>(field.texture, texel);
    return level_of(field, shown_values(field, Unit::template texel<glm::vec4>(field.texture, texel)));
  }

  template <class Unit, bool kScalar>
  VL_KERNEL void store(glm::ivec3 at) const {
    float low = INFINITY;
    float high = -INFINITY;
    glm::vec3 differences(0);
    [[maybe_unused]] constexpr int kUnrolled = kScalar ? 27 : 3;
    VL_UNROLL_BY(kUnrolled)
    for (int i = 0; i < 27; ++i) {
      const glm::ivec3 offset(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
      const float value = level<Unit, kScalar>(glm::clamp(at + offset, glm::ivec3(0), part.count - 1));
      low = lesser(low, value);
      high = greater(high, value);
      VL_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (offset == unit_step(axis)) differences[axis] += value;
        if (offset == -unit_step(axis)) differences[axis] -= value;
      }
    }
    const glm::vec4 normal(glm::round(differences / (high - low) * 127.0F), 0);
    Unit::store(out, at, is_finite(normal) ? normal : glm::vec4(0));
  }
};

}  // namespace voxloupe
