#pragma once

#include <cstdint>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// From 0xrrggbb. Colours run from 0 to 1, and blend as they are, with no gamma.
VL_KERNEL glm::vec3 rgb(unsigned hex) { return glm::vec3(hex >> 16, (hex >> 8) & 255, hex & 255) / 255.0F; }

VL_KERNEL glm::vec3 nan_color() { return rgb(0xff2bd6); }
VL_KERNEL glm::vec3 infinity_color() { return rgb(0x2bffa0); }

/// A label in the 24 bits that a float holds. Labels below 2^23 are kept, and nearby larger ones stay apart.
VL_KERNEL float label_key(std::int64_t label) {
  constexpr std::int64_t kKept = 1 << 23;
  constexpr std::int64_t kPrime = 8388593;
  if (label > -kKept && label < kKept) return float(label);
  return float(label % kPrime + (label < 0 ? -kKept : kKept));
}

/// Successive labels step round the hues by the golden angle, so that neighbours in a list differ clearly.
VL_KERNEL glm::vec3 label_color(float key) {
  const auto label = std::uint32_t(int(rintf(fminf(fmaxf(key, -2e9F), 2e9F))));  // floats shown as labels can hold more
  const float hue = float((label * 2654435769U) >> 8) * 0x1p-24F;
  const glm::vec3 pure =
      glm::clamp(glm::abs(glm::fract(hue + glm::vec3(3, 2, 1) / 3.0F) * 6.0F - 3.0F) - 1.0F, 0.0F, 1.0F);
  return glm::mix(glm::vec3(1), pure, 0.55F + 0.12F * float(label % 3)) * (label % 2 == 0 ? 0.85F : 0.98F);
}

}  // namespace voxloupe
