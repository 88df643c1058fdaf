#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernel/numbers.hpp"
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

}  // namespace voxloupe
