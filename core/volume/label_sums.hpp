// What counting leaves of the voxels in a label or a region, on the host or in a kernel.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// Of stored values. Sums are of differences from `shift`, which is one of the values, so that a large mean costs the
/// deviation no digits.
struct LabelSums {
  std::int64_t label = 0;
  double count = 0, nonfinite = 0, above = 0;
  double shift = 0, sum = 0, squares = 0;
  double min = HUGE_VAL, max = -HUGE_VAL;
  glm::dvec3 places{0};
  std::array<int, 4> longest{};  // a run's length, and the z, y and x of its middle

  /// Makes the sums those of the differences from another value.
  VL_KERNEL void shift_to(double value) {
    const double apart = shift - value;
    squares += 2 * apart * sum + count * apart * apart;
    sum += count * apart;
    shift = value;
  }
};

}  // namespace voxloupe
