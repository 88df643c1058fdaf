#pragma once

// The marcher's reader on the GPU, through the texture unit. core/kernel/march/README.md says what each function gives.

#include "core/backend/cuda/hardware_unit.cuh"
#include "core/kernel/march/one_lane.hpp"

namespace voxloupe::one_lane {

using Unit = HardwareUnit;
using Entry = TransferEntry;
constexpr bool kReadsStoredNormals = true;
constexpr int kProjectionBatch = 8;

VL_LANES Entry load_entry(const TransferEntry* entries, unsigned index) { return entries[index]; }
VL_LANES int load_byte(const std::uint8_t* bytes, unsigned index) { return bytes[index]; }
VL_LANES int load_word(const std::uint32_t* words, unsigned index) { return int(words[index]); }

/// The channel is chosen before the fetches, which then return only that one and are all in flight at once.
template <int kCount>
VL_LANES void fetch(cudaTextureObject_t object, int channel, const Vec3 (&points)[kCount], float (&values)[kCount]) {
  const auto fetch_all = [&](auto part_of) {
    VL_UNROLL
    for (int i = 0; i < kCount; ++i) values[i] = part_of(tex3D<float4>(object, points[i].x, points[i].y, points[i].z));
  };
  if (channel == 0) {
    fetch_all([](float4 texel) { return texel.x; });
  } else if (channel == 1) {
    fetch_all([](float4 texel) { return texel.y; });
  } else if (channel == 2) {
    fetch_all([](float4 texel) { return texel.z; });
  } else {
    fetch_all([](float4 texel) { return texel.w; });
  }
}

template <int kCount>
VL_LANES void fetch_texels(const TextureView& view, int channel, const Vec3 (&points)[kCount], float (&values)[kCount]) {
  fetch(view.texels, channel, points, values);
  if (!is_integer(view.type)) return;
  VL_UNROLL
  for (float& value : values) value = float(__float_as_int(value));
}

template <int kCount>
VL_LANES void read_filtered(const MarchLayer& layer, Filter /*filter*/, int channel, const Vec3 (&points)[kCount],
                            float (&values)[kCount]) {
  fetch(layer.clamped, channel, points, values);
  const float slope = layer.field.slope * layer.field.texture.full_scale;
  VL_UNROLL
  for (float& value : values) value = value * slope + layer.field.intercept;
}

VL_LANES float read_texel(const TextureView& view, int channel, const Vec3& p) {
  float value[1];
  fetch_texels(view, channel, {p}, value);
  return value[0];
}

VL_LANES void read_corners(const TextureView& view, int channel, const Vec3& lower, float (&values)[8]) {
  Vec3 points[8];
  VL_UNROLL
  for (int i = 0; i < 8; ++i) points[i] = lower + broadcast(glm::vec3(cell_corner(i)) + 0.5F);
  fetch_texels(view, channel, points, values);
}

/// Two fetches in place of eight: where the blend equals the nearest voxel, that voxel has the vote. Three labels could
/// blend to one of them by chance, which would move their junction by less than a voxel at that one sample.
VL_LANES bool read_if_uniform(const MarchLayer& layer, const Vec3& p, float& value) {
  float blend[1];
  fetch(layer.clamped, layer.field.channel, {p}, blend);
  value = read_texel(layer.field.texture, layer.field.channel, p);
  return abs(blend[0] * layer.field.texture.full_scale - value) < 0.002F;
}

/// Each axis's four taps are two linear fetches (Sigg and Hadwiger, GPU Gems 2, chapter 20).
VL_LANES float read_spline(const TextureView& spline, int channel, const Vec3& position) {
  float places[3][2];
  float upper_share[3];
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const float lower = floor(position[axis]);
    const glm::vec4 weights = spline_weights(position[axis] - lower);
    const float to_normalized = quotient(1, float(spline.size[axis]));
    upper_share[axis] = weights.z + weights.w;
    places[axis][0] = (lower - 0.5F + quotient(weights.y, weights.x + weights.y)) * to_normalized;
    places[axis][1] = (lower + 1.5F + quotient(weights.w, upper_share[axis])) * to_normalized;
  }
  Vec3 points[8];
  VL_UNROLL
  for (int i = 0; i < 8; ++i) points[i] = {places[0][i & 1], places[1][(i >> 1) & 1], places[2][i >> 2]};
  float values[8];
  fetch(spline.linear, channel, points, values);
  VL_UNROLL
  for (int axis = 2; axis >= 0; --axis) {
    VL_UNROLL
    for (int i = 0; i < (1 << axis); ++i) values[i] = mix(values[i], values[i + (1 << axis)], upper_share[axis]);
  }
  return values[0];
}

/// Six fetches share no work here.
VL_LANES bool read_differences(const MarchLayer& /*layer*/, bool /*wanted*/, const Vec3& /*p*/, Vec3& /*differences*/) {
  return false;
}

VL_LANES Vec3 read_normal(const MarchLayer& layer, const Vec3& p) {
  const float4 normal = tex3D<float4>(layer.normals, p.x, p.y, p.z);
  return {normal.x, normal.y, normal.z};
}

}  // namespace voxloupe::one_lane
