#pragma once

// What the arrays that programs push have in common with those that scripts add.

#include "core/volume/volume.hpp"

namespace voxloupe {

/// Three or four channels of bytes are taken to be colours.
inline ChannelKind given_channel_kind(const VoxelLayout& layout, bool is_complex) {
  if (is_complex && layout.channels == 2) return ChannelKind::Complex;
  const bool is_color = layout.type == ScalarType::U8 && (layout.channels == 3 || layout.channels == 4);
  return is_color ? ChannelKind::Color : ChannelKind::Components;
}

/// It is a double, since sizes that have not been checked may overflow an integer.
inline double given_bytes(const Volume& volume) {
  const glm::dvec3 dims = volume.layout.dims;
  return double(volume.layout.voxel_bytes()) * dims.x * dims.y * dims.z * volume.frames;
}

}  // namespace voxloupe
