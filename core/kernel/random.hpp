#pragma once

#include <cmath>
#include <cstdint>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// Makes unrelated numbers of related ones.
VL_KERNEL std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
  return bits ^ (bits >> 16);
}

/// From 0 up to 1.
VL_KERNEL float unit_fraction(std::uint32_t bits) { return float(bits >> 8) * 0x1p-24F; }

/// Spreads the unit square evenly over all directions.
VL_KERNEL glm::vec3 on_sphere(glm::vec2 fractions) {
  const float height = 2 * fractions.x - 1;
  const float angle = 6.2831853F * fractions.y;
  return {sqrtf(1 - height * height) * glm::vec2(cosf(angle), sinf(angle)), height};
}

}  // namespace voxloupe
