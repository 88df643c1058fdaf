#pragma once

#include "core/kernel/field.hpp"

namespace voxloupe {

struct alignas(16) TransferEntry {
  glm::vec3 color;
  float alpha;  // of one step
};

/// A transfer function at evenly spaced values, from its first point to its last.
struct TransferTable {
  const TransferEntry* entries;
  const int* opaque_before;  // for each entry and one more, how many before it have any opacity
  float low;
  float entries_per_value;
  int last;

  VL_KERNEL int index(float value, float rounding = 0.5F) const {
    const float place = (value - low) * entries_per_value + rounding;
    return int(place > 0 ? glm::min(place, float(last)) : 0);
  }

  VL_KERNEL TransferEntry at(float value) const { return entries[index(value)]; }

  VL_KERNEL bool any_opaque(float from, float to) const {
    return opaque_before[index(to, 0.75F) + 1] != opaque_before[index(from, 0.25F)];
  }
};

}  // namespace voxloupe
