#pragma once

// How NVIDIA's texture unit blends the texels of a Footprint, in arithmetic that any processor repeats to the bit.

#include "core/kernel/footprint.hpp"

namespace voxloupe {

/// The sum of weight x texel is in 256ths. The unit widens it to 16 bits: exactly for u8, and by shifts for i8.
VL_KERNEL float blend_integers(const Footprint& cell, const float (&values)[8], ScalarType type) {
  int sum = 0;
  for (int corner = 0; corner < 8; ++corner) sum += cell.weight[corner] * int(values[corner]);
  int level = (sum + 128) >> 8;
  if (type == ScalarType::U8) level = (sum * 257 + 128) >> 8;
  if (type == ScalarType::I8) level = sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
  return stored_from_level(type, float(glm::max(level, -32767)));
}

/// The value of the last of `bits` bits after the leading one, in a half of this size.
VL_KERNEL double half_quantum(double size, int bits) { return ldexp(1.0, glm::max(ilogb(size), -14) - bits); }

/// Each layer of four texels is cut to 14 bits below its largest, and the sum is rounded to a half, ties away from 0.
VL_KERNEL float blend_halves(const Footprint& cell, const float (&values)[8]) {
  double sum = 0;
  for (int first = 0; first < 8; first += 4) {
    float largest = 0;
    for (int i = first; i < first + 4; ++i) {
      if (cell.weight[i] != 0) largest = greater(largest, fabsf(values[i]));
    }
    const double quantum = half_quantum(largest, 14);
    for (int i = first; i < first + 4; ++i) sum += trunc(values[i] / quantum) * quantum * cell.weight[i] / 256;
  }
  const double quantum = half_quantum(sum, 10);
  return float(round(sum / quantum) * quantum);
}

/// Subnormal numbers are filtered as 0.
VL_KERNEL float blend_floats(const Footprint& cell, const float (&values)[8]) {
  double sum = 0;
  for (int i = 0; i < 8; ++i) sum += fabsf(values[i]) < FLT_MIN ? 0 : double(values[i]) * cell.weight[i];
  return fabs(sum) < 256.0 * FLT_MIN ? 0 : float(sum / 256);
}

/// One channel, from its stored values at the cell's corners.
VL_KERNEL float blend_corners(const Footprint& cell, float (&values)[8], ScalarType type) {
  if (is_integer(type)) return blend_integers(cell, values, type);
  float special = 0;
  for (int corner = 0; corner < 8; ++corner) {
    if (is_finite(values[corner])) continue;
    if (cell.reads(corner)) special += values[corner];
    values[corner] = 0;
  }
  if (!is_finite(special)) return special;
  return type == ScalarType::F16 ? blend_halves(cell, values) : blend_floats(cell, values);
}

}  // namespace voxloupe
