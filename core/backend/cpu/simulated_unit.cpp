#include "core/backend/cpu/simulated_unit.hpp"

#include <algorithm>
#include <array>

namespace voxloupe {
namespace {

/// `sum` is that of weight x texel, in 256ths. The unit widens it to 16 bits: exactly for u8, and by shifts for i8.
template <class T>
int filter_level(int sum) {
  if constexpr (std::is_same_v<T, std::uint8_t>) return (sum * 257 + 128) >> 8;
  if constexpr (std::is_same_v<T, std::int8_t>) return std::max(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), -32767);
  return std::max((sum + 128) >> 8, -32767);
}

template <class T>
float blend_integers(const Footprint& cell, const std::array<float, 8>& values, ScalarType type) {
  int sum = 0;
  for (int corner = 0; corner < 8; ++corner) sum += cell.weight[corner] * int(values[corner]);
  return stored_from_level(type, float(filter_level<T>(sum)));
}

/// The value of the last of `bits` bits after the leading one, in a half of this size.
double half_quantum(double size, int bits) { return std::ldexp(1.0, std::max(std::ilogb(size), -14) - bits); }

/// Each layer of four texels is cut to 14 bits below its largest, and the sum is rounded to a half, ties away from 0.
float blend_halves(const Footprint& cell, const std::array<float, 8>& values) {
  double sum = 0;
  for (const int first : {0, 4}) {
    double largest = 0;
    for (int i = first; i < first + 4; ++i) {
      if (cell.weight[i] != 0) largest = std::max<double>(largest, std::abs(values[i]));
    }
    const double quantum = half_quantum(largest, 14);
    for (int i = first; i < first + 4; ++i) sum += std::trunc(values[i] / quantum) * quantum * cell.weight[i] / 256;
  }
  const double quantum = half_quantum(sum, 10);
  return float(std::round(sum / quantum) * quantum);
}

/// Subnormal numbers are filtered as 0.
float blend_floats(const Footprint& cell, const std::array<float, 8>& values) {
  double sum = 0;
  for (int i = 0; i < 8; ++i) sum += std::abs(values[i]) < FLT_MIN ? 0 : double(values[i]) * cell.weight[i];
  return std::abs(sum) < 256.0 * FLT_MIN ? 0 : float(sum / 256);
}

template <class T>
float blend(const Footprint& cell, std::array<float, 8>& values, ScalarType type) {
  if constexpr (std::is_integral_v<T>) {
    return blend_integers<T>(cell, values, type);
  } else {
    float special = 0;
    for (int corner = 0; corner < 8; ++corner) {
      if (is_finite(values[corner])) continue;
      if (cell.reads(corner)) special += values[corner];
      values[corner] = 0;
    }
    if (!is_finite(special)) return special;
    return std::is_same_v<T, Half> ? blend_halves(cell, values) : blend_floats(cell, values);
  }
}

template <class T, class Fetch>
glm::vec4 blend_channels(const TextureView& view, const Footprint& cell, Fetch fetch) {
  glm::vec4 result(0);
  for (int c = 0; c < view.channels; ++c) {
    std::array<float, 8> values;
    VL_UNROLL
    for (int corner = 0; corner < 8; ++corner)
      values[corner] = is_border(cell.texel(corner)) ? view.border : fetch(corner, c);
    result[c] = blend<T>(cell, values, view.type);
  }
  return result;
}

}  // namespace

glm::vec4 simulate_linear(const TextureView& view, glm::vec3 p) {
  const Footprint cell = linear_footprint(view, p);
  return with_texel_type(view.type, [&](auto zero) {
    using T = decltype(zero);
    if (view.paged != nullptr) [[unlikely]] {
      // Fetching only what counts halves the reading of a slice through voxel centres.
      std::array<glm::vec4, 8> corners{};
      for (int corner = 0; corner < 8; ++corner) {
        if (cell.reads(corner) && !is_border(cell.texel(corner)))
          corners[corner] = paged_texel(view, cell.texel(corner));
      }
      return blend_channels<T>(view, cell, [&](int corner, int c) { return corners[corner][c]; });
    }
    const T* texels = reinterpret_cast<const T*>(view.voxels);
    return blend_channels<T>(view, cell, [&](int corner, int c) {
      return float(texels[linear_index(cell.texel(corner), view.size) * view.channels + c]);
    });
  });
}

}  // namespace voxloupe
