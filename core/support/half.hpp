#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// An IEEE 754 binary16 number.
struct Half {
  std::uint16_t bits = 0;

  Half() = default;

  /// Rounds to the nearest, ties to even.
  explicit Half(float value) {
    const float size = std::fabs(value);
    const std::uint32_t raw = std::bit_cast<std::uint32_t>(size);
    if (std::isnan(value)) {
      bits = 0x7e00;
    } else if (size >= 65520.0F) {
      bits = 0x7c00;
    } else if (size < 0x1p-14F) {
      bits = static_cast<std::uint16_t>(std::nearbyint(size * 0x1p24F));
    } else {
      bits = static_cast<std::uint16_t>((raw - (112U << 23) + 0xfff + ((raw >> 13) & 1)) >> 13);
    }
    if (std::signbit(value)) bits |= 0x8000;
  }

  VL_KERNEL operator float() const {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    const std::uint32_t shifted = (bits & 0x7fffU) << 13;
    const float size = (bits & 0x7c00) == 0x7c00 ? std::bit_cast<float>(shifted | 0x7f800000U)
                                                 : std::bit_cast<float>(shifted) * 0x1p112F;
    return (bits & 0x8000) != 0 ? -size : size;
#endif
  }
};

}  // namespace voxloupe
