#pragma once

// Comparing, limiting and rounding floats, each in the way that is quickest on the processor.

#include <cmath>

#include "core/support/host_device.hpp"

namespace voxloupe {

VL_KERNEL bool is_finite(float value) { return fabsf(value) < INFINITY; }
VL_KERNEL bool is_finite(glm::vec4 v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z) && is_finite(v.w); }

/// These two give `a` where `b` is NaN. The GPU has fminf as an instruction, while the CPU would make a call of it.
VL_KERNEL float lesser(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return b < a ? b : a;
#endif
}

VL_KERNEL float greater(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return b > a ? b : a;
#endif
}

VL_KERNEL float least(glm::vec3 v) { return lesser(lesser(v.x, v.y), v.z); }
VL_KERNEL float greatest(glm::vec3 v) { return greater(greater(v.x, v.y), v.z); }

/// Limits to 0..most, and makes NaN 0.
VL_KERNEL float limited(float value, float most) { return lesser(most, greater(0, value)); }

/// Limits to 0..1, and makes NaN 0.
VL_KERNEL float saturate_unit(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  return limited(value, 1);
#endif
}

/// A number from 0 to 2^23, rounded down.
struct WholeNumber {
  float value;
  unsigned integer;

  VL_KERNEL explicit WholeNumber(float number) {
#ifdef __CUDA_ARCH__
    // The GPU converts at an eighth of the rate at which it adds, and marching rounds at every step.
    const float shifted = __fadd_rd(number, 0x1p23F);
    value = shifted - 0x1p23F;
    integer = __float_as_uint(shifted) - __float_as_uint(0x1p23F);
#else
    integer = unsigned(int(number));
    value = float(int(number));
#endif
  }
};

}  // namespace voxloupe
