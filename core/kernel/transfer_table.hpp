#pragma once

#include "core/kernel/field.hpp"

namespace voxloupe {

/// Small, since tables share the cache with the texture, and the CPU gathers a word at a time.
struct alignas(8) TransferEntry {
  int color;    // ten bits each of red, green and blue
  float alpha;  // of one step

  static VL_KERNEL int mask(int channel) { return 1023 << (10 * channel); }

  static VL_KERNEL int pack(glm::vec3 color) {
    const glm::ivec3 parts(glm::clamp(color, 0.0F, 1.0F) * 1023.0F + 0.5F);
    return parts.x | parts.y << 10 | parts.z << 20;
  }

  /// Each channel runs up to its mask. A sum of these is scaled once.
  VL_KERNEL glm::vec3 raw() const { return {color & mask(0), color & mask(1), color & mask(2)}; }
  static VL_KERNEL glm::vec3 scaled(glm::vec3 raw) { return raw * (1.0F / glm::vec3(mask(0), mask(1), mask(2))); }
};

struct TransferKnot {
  float value;
  glm::vec4 color;  // and opacity
};

/// A transfer function at evenly spaced values, from its first point to its last.
struct TransferTable {
  const TransferEntry* entries;
  const int* opaque_before;  // for each entry and one more, how many before it have any opacity
  float low;
  float entries_per_value;
  int last;
  float step;                 // in the layer's smallest spacing
  const TransferKnot* knots;  // null unless the function is too fine for its table
  int knot_count;

  VL_KERNEL TransferEntry entry(glm::vec4 color) const {
    return {TransferEntry::pack(color), -expm1f(log1pf(-saturate_unit(color.w)) * step)};
  }

  /// As `at`, also where there are knots.
  VL_KERNEL TransferEntry exactly_at(float value) const {
    if (knots == nullptr) return at(value);
    int above = 0;
    while (above < knot_count && knots[above].value <= value) ++above;
    if (above == 0 || above == knot_count) return entry(knots[glm::max(above - 1, 0)].color);
    const TransferKnot& below = knots[above - 1];
    return entry(glm::mix(below.color, knots[above].color, (value - below.value) / (knots[above].value - below.value)));
  }

  VL_KERNEL int index(float value, float rounding = 0.5F) const {
    return int(WholeNumber(limited((value - low) * entries_per_value + rounding, float(last))).integer);
  }

  VL_KERNEL TransferEntry at(float value) const { return entries[index(value)]; }

  VL_KERNEL bool any_opaque(float from, float to) const {
    return opaque_before[index(to, 0.75F) + 1] != opaque_before[index(from, 0.25F)];
  }
};

}  // namespace voxloupe
