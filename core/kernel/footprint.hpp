#pragma once

// Which texels NVIDIA's texture unit reads, and with what weights. docs/sampling.md gives the rule in words.

#include <cfloat>

#include "core/kernel/texture_view.hpp"

namespace voxloupe {

/// The texel that an index stands for; -1 for the border.
VL_KERNEL int address_index(int index, int size, Address mode) {
  if (unsigned(index) < unsigned(size)) return index;
  if (mode == Address::Border) return -1;
  if (mode != Address::Wrap && mode != Address::Mirror) return index < 0 ? 0 : size - 1;
  const int period = mode == Address::Wrap ? size : 2 * size;
  const int within = (index % period + period) % period;
  return within < size ? within : period - 1 - within;
}

VL_KERNEL glm::ivec3 address_texel(const TextureView& view, glm::ivec3 index) {
  return {address_index(index.x, view.size.x, view.address[0]), address_index(index.y, view.size.y, view.address[1]),
          address_index(index.z, view.size.z, view.address[2])};
}

VL_KERNEL bool is_border(glm::ivec3 addressed) { return (addressed.x | addressed.y | addressed.z) < 0; }

/// A coordinate brought near the texture without changing what it reads. NaN and subnormal numbers read as 0.
VL_KERNEL float near_coordinate(const TextureView& view, int axis, float p) {
  if (!(fabsf(p) >= FLT_MIN)) return 0;
  const Address mode = view.address[axis];
  if (mode == Address::Wrap || mode == Address::Mirror) return is_finite(p) ? p - 2 * truncf(p / 2) : 0;
  return glm::clamp(p, -2.0F, (view.normalized ? 1 : float(view.size[axis])) + 2);
}

/// A coordinate in 512ths of a texel, rounded down.
VL_KERNEL std::int64_t fixed_coordinate(const TextureView& view, int axis, float coordinate) {
  const float p = near_coordinate(view, axis, coordinate);
  if (!view.normalized) return std::int64_t(floorf(p * 512));
  // Normalised coordinates keep 21 fractional bits, or as many more as 256ths of a texel need on the longest axis.
  int bits = 21;
  while (bits < 31 && (1 << (bits - 8)) < glm::max(glm::max(view.size.x, view.size.y), view.size.z)) ++bits;
  return (std::int64_t(floorf(p * float(std::int64_t{1} << bits))) * view.size[axis]) >> (bits - 9);
}

/// The texel of the point filter, after addressing.
VL_KERNEL glm::ivec3 point_texel(const TextureView& view, glm::vec3 p) {
  return address_texel(view, glm::ivec3(fixed_coordinate(view, 0, p.x) >> 9, fixed_coordinate(view, 1, p.y) >> 9,
                                        fixed_coordinate(view, 2, p.z) >> 9));
}

/// The cell that the linear filter blends.
struct Footprint {
  glm::ivec3 lower;  // after addressing, as `upper` is
  glm::ivec3 upper;
  glm::ivec3 fraction;  // in 256ths
  int weight[8];        // in 256ths, for each cell_corner

  VL_KERNEL glm::ivec3 texel(int corner) const {
    return {(corner & 1) != 0 ? upper.x : lower.x, (corner & 2) != 0 ? upper.y : lower.y,
            (corner & 4) != 0 ? upper.z : lower.z};
  }

  /// A corner is read unless a fraction of 0 rules it out. Its weight may still round to 0, and a NaN there shows.
  VL_KERNEL bool reads(int corner) const {
    return ((corner & 1) == 0 || fraction.x != 0) && ((corner & 2) == 0 || fraction.y != 0) &&
           ((corner & 4) == 0 || fraction.z != 0);
  }
};

VL_KERNEL Footprint linear_footprint(const TextureView& view, glm::vec3 p) {
  Footprint cell;
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Address mode = view.address[axis];
    const int size = view.size[axis];
    std::int64_t q = ((fixed_coordinate(view, axis, p[axis]) + 1) >> 1) - 128;
    if (mode == Address::None || mode == Address::Clamp) q = glm::clamp<std::int64_t>(q, 0, (size - 1) * 256L);
    cell.lower[axis] = address_index(int(q >> 8), size, mode);
    cell.upper[axis] = address_index(int(q >> 8) + 1, size, mode);
    cell.fraction[axis] = int(q & 255);
  }
  // The total of 256 is split along z, then x, then y, and rounded at each split.
  VL_UNROLL
  for (int z = 0; z < 2; ++z) {
    const int layer = z == 0 ? 256 - cell.fraction.z : cell.fraction.z;
    const int right = (layer * cell.fraction.x + 128) >> 8;
    const int left = layer - right;
    int* weight = cell.weight + 4 * z;
    weight[3] = (right * cell.fraction.y + 128) >> 8;
    weight[2] = (left * cell.fraction.y + 127) >> 8;
    weight[1] = right - weight[3];
    weight[0] = left - weight[2];
  }
  return cell;
}

}  // namespace voxloupe
