#pragma once

#include "core/kernel/field.hpp"

namespace voxloupe {

/// Ten bits each of red, green and blue.
VL_KERNEL int color_mask(int channel) { return 1023 << (10 * channel); }

VL_KERNEL int pack_color30(glm::vec3 color) {
  const glm::ivec3 parts(glm::clamp(color, 0.0F, 1.0F) * 1023.0F + 0.5F);
  return parts.x | parts.y << 10 | parts.z << 20;
}

/// Small, since tables share the cache with the texture, and the CPU gathers a word at a time.
struct alignas(8) TransferEntry {
  int color;    // from pack_color30
  float alpha;  // of one step
};

/// A range of values over which a table's entries are evenly spaced.
struct TransferStretch {
  float low;
  float inverse_width;
  float entries;
};

/// A transfer function from its first point to its last. Most need one stretch. A jump, or a ramp that is much
/// narrower than the rest, gets a stretch of its own, so that any function is drawn from a small table.
struct TransferTable {
  const TransferEntry* entries;
  const TransferStretch* later_stretches;
  int later_count;
  TransferStretch first_stretch;

  /// A value's place among the entries is the sum of how far it is through each stretch.
  VL_KERNEL int index(float value, float rounding = 0.5F) const {
    float place = rounding;
    for (int i = -1; i < later_count; ++i) {
      const TransferStretch stretch = i < 0 ? first_stretch : later_stretches[i];
      place += saturate_unit((value - stretch.low) * stretch.inverse_width) * stretch.entries;
    }
    return int(place);
  }
};

}  // namespace voxloupe
