#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/scene/sampler.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {

struct BrickTable;  // core/kernel/bricks.hpp
struct PageTable;   // core/kernel/pages.hpp

/// Where a texture's texels are. Only a PagedUnit reads pages, and only a BrickedUnit bricks.
enum class Storage : std::uint8_t { Whole, Pages, Bricks };

/// A texture and the settings it is read with, as a kernel sees them.
///
/// Kernels reach the texels through a `Unit`, which is the GPU's texture unit or its simulation. Its functions deal in
/// stored values, and leave the channels that the texture lacks undefined:
///   linear(view, p), point(view, p)   exactly what the hardware returns for the view's address modes and coordinates
///   texel<Value>(view, index)         a vec4, or the first channel as a float, for an index inside the texture
///   store(view, index, value)         a vec4, or a float for one channel of f32
struct TextureView {
  glm::ivec3 size;
  ScalarType type;
  int channels;
  float full_scale;      // full_scale(type)
  AddressModes address;  // those in effect; None reads as Clamp
  bool normalized;
  Storage storage;
  float border;  // for `linear`; a stored value that `type` can hold

  // CUDA's objects
  unsigned long long linear;
  unsigned long long point;
  unsigned long long nearest;  // filters as `point` does, and scales integers as `linear` does
  // Eight layers' views must fit in a kernel's arguments.
  union {
    unsigned long long texels;
    std::byte* voxels;  // on the CPU
  };
  union {
    unsigned long long surface;
    PageTable* pages;
    const BrickTable* bricks;
  };
};

/// The stored value that reads as 1 when integers are read as normalised floats; 1 for floats.
VL_KERNEL float full_scale(ScalarType type) {
  if (type == ScalarType::U8) return 255;
  if (type == ScalarType::I8) return 127;
  if (type == ScalarType::U16) return 65535;
  return type == ScalarType::I16 ? 32767 : 1;
}

VL_KERNEL bool is_signed_integer(ScalarType type) { return type == ScalarType::I8 || type == ScalarType::I16; }

/// Filtered integers come in this many steps from 0 to full scale.
VL_KERNEL float filter_levels(ScalarType type) { return is_signed_integer(type) ? 32767 : 65535; }

VL_KERNEL float stored_from_level(ScalarType type, float level) {
  return level / (filter_levels(type) / full_scale(type));
}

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
