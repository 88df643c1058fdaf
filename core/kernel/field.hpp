#pragma once

// A texture as a function of position: the four filters, real values, and the reduction of channels.

#include "core/kernel/footprint.hpp"
#include "core/scene/layer.hpp"

namespace voxloupe {

struct Field {
  TextureView texture;
  TextureView spline;  // the B-spline's coefficients, for Filter::Cubic only
  Filter filter;
  int channels;      // without the padding of RGB
  ChannelMode mode;  // Single where there is one channel
  bool has_border;   // on any axis
  int channel;
  float slope;
  float intercept;
  float border;          // a stored value, which the texture's type need not be able to hold
  glm::vec3 texel_size;  // in the texture's coordinates

  /// One channel as it is, without a border: what a slice's quick kernels take.
  VL_KERNEL bool is_scalar() const { return texture.channels == 1 && mode == ChannelMode::Single && !has_border; }
};

/// The stored value at any index, by the address modes.
template <class Unit, class Value = glm::vec4>
VL_KERNEL Value addressed_texel(const Field& field, glm::ivec3 index) {
  const glm::ivec3 texel = address_texel(field.texture, index);
  return is_border(texel) ? Value(field.border) : Unit::template texel<Value>(field.texture, texel);
}

/// The position in texels, near the texture.
VL_KERNEL glm::vec3 near_texel_position(const TextureView& view, glm::vec3 p) {
  const glm::vec3 near(near_coordinate(view, 0, p.x), near_coordinate(view, 1, p.y), near_coordinate(view, 2, p.z));
  return view.normalized ? near * glm::vec3(view.size) : near;
}

template <class Unit>
VL_KERNEL_CALL glm::vec4 filter_exact(const Field& field, glm::vec3 p) {
  const glm::vec3 position = near_texel_position(field.texture, p) - 0.5F;
  const glm::vec3 lower = glm::floor(position);
  const glm::vec3 upper_share = position - lower;
  glm::vec4 values[8];
  VL_UNROLL
  for (int corner = 0; corner < 8; ++corner) {
    values[corner] = addressed_texel<Unit>(field, glm::ivec3(lower) + cell_corner(corner));
  }
  // Blending by halves keeps a constant exactly, and leaves out a neighbour of weight 0, which may be NaN.
  VL_UNROLL
  for (int axis = 2; axis >= 0; --axis) {
    if (upper_share[axis] == 0) continue;
    VL_UNROLL
    for (int i = 0; i < (1 << axis); ++i) {
      const glm::vec4 upper = values[i + (1 << axis)];
      const glm::vec4 rise = upper - values[i];
      values[i] =
          is_finite(rise) ? values[i] + rise * upper_share[axis] : glm::mix(values[i], upper, upper_share[axis]);
    }
  }
  return values[0];
}

VL_KERNEL glm::vec4 spline_weights(float t) {
  const float s = 1 - t;
  return glm::vec4(s * s * s, 4 + t * t * (3 * t - 6), 4 + s * s * (3 * s - 6), t * t * t) * (1.0F / 6);
}

/// The spline is periodic under wrap, and otherwise mirrored at the edges. Past the outer centres, clamp holds its
/// value and border fades to the border's within a texel. A voxel that is not finite shows in its own cell only.
template <class Unit>
VL_KERNEL_CALL glm::vec4 filter_cubic(const Field& field, glm::vec3 p) {
  const TextureView& view = field.texture;
  glm::vec3 position = near_texel_position(view, p) - 0.5F;
  float share = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (view.address[axis] == Address::Wrap || view.address[axis] == Address::Mirror) continue;
    const float inside = glm::clamp(position[axis], 0.0F, float(view.size[axis] - 1));
    if (view.address[axis] == Address::Border) share *= saturate_unit(1 - fabsf(position[axis] - inside));
    position[axis] = inside;
  }
  if (share == 0) return glm::vec4(field.border);

  const glm::vec3 lower = glm::floor(position);
  const glm::vec4 wx = spline_weights(position.x - lower.x);
  const glm::vec4 wy = spline_weights(position.y - lower.y);
  const glm::vec4 wz = spline_weights(position.z - lower.z);
  glm::ivec3 taps[4];
  for (int i = 0; i < 4; ++i) taps[i] = address_texel(field.spline, glm::ivec3(lower) + (i - 1));
  const glm::vec4 nearest = addressed_texel<Unit>(field, glm::ivec3(glm::floor(position + 0.5F)));
  glm::vec4 sum(0);  // of differences from the nearest voxel, so that a constant region stays exactly flat
  VL_NO_UNROLL
  for (int row = 0; row < 16; ++row) {
    glm::vec4 along(0);
    VL_UNROLL
    for (int x = 0; x < 4; ++x) {
      along += wx[x] * (Unit::template texel<glm::vec4>(field.spline, {taps[x].x, taps[row & 3].y, taps[row >> 2].z}) -
                        nearest);
    }
    sum += along * (wy[row & 3] * wz[row >> 2]);
  }
  for (int c = 0; c < 4; ++c) sum[c] = is_finite(nearest[c]) ? sum[c] + nearest[c] : nearest[c];
  return share == 1 ? sum : glm::mix(glm::vec4(field.border), sum, share);
}

/// The hardware holds a border in the texture's own type. This adds what that leaves out.
VL_KERNEL_CALL float border_remainder(const Field& field, glm::vec3 p) {
  const Footprint cell = linear_footprint(field.texture, p);
  int weight = 0;
  for (int corner = 0; corner < 8; ++corner) weight += is_border(cell.texel(corner)) ? cell.weight[corner] : 0;
  return weight == 0 ? 0 : (field.border - field.texture.border) * (float(weight) / 256);
}

VL_KERNEL_CALL bool point_in_border(const Field& field, glm::vec3 p) {
  return is_border(point_texel(field.texture, p));
}

/// The stored values at `p`, which is in the texture's coordinates.
template <class Unit>
VL_KERNEL glm::vec4 filtered(const Field& field, Filter filter, glm::vec3 p) {
  if (filter == Filter::Linear) {
    const glm::vec4 value = Unit::linear(field.texture, p);
    return field.has_border && field.border != field.texture.border ? value + border_remainder(field, p) : value;
  }
  if (filter == Filter::Point) {
    if (field.has_border && point_in_border(field, p)) return glm::vec4(field.border);
    return Unit::point(field.texture, p);
  }
  return filter == Filter::Exact ? filter_exact<Unit>(field, p) : filter_cubic<Unit>(field, p);
}

/// Real values, with 0 in the channels that the volume lacks.
VL_KERNEL glm::vec4 real_values(const Field& field, glm::vec4 stored) {
  const glm::vec4 real = stored * field.slope + field.intercept;
  return {real.x, field.channels > 1 ? real.y : 0, field.channels > 2 ? real.z : 0, field.channels > 3 ? real.w : 0};
}

/// What a layer shows of these stored values: its channels, or their reduction in x.
VL_KERNEL glm::vec4 shown_values(const Field& field, glm::vec4 stored) {
  if (field.mode == ChannelMode::Single) {
    const int c = field.channel;
    const float value = c == 0 ? stored.x : (c == 1 ? stored.y : (c == 2 ? stored.z : stored.w));
    return {value * field.slope + field.intercept, 0, 0, 0};
  }
  const glm::vec4 real = real_values(field, stored);
  return field.mode == ChannelMode::Color ? real : glm::vec4(combine_channels(field.mode, real), 0, 0, 0);
}

/// The one number that opacity, isosurfaces and contours follow; NaN where a colour is not finite.
VL_KERNEL float level_of(const Field& field, glm::vec4 shown) {
  if (field.mode != ChannelMode::Color) return shown.x;
  return is_finite(glm::vec4(glm::vec3(shown), 0)) ? greatest(shown) : NAN;
}

/// Whether `p` is outside the box on an axis whose address mode is None.
VL_KERNEL bool is_empty(const Field& field, glm::vec3 p) {
  const TextureView& view = field.texture;
  const glm::vec3 end = view.normalized ? glm::vec3(1) : glm::vec3(view.size);
  return (view.address[0] == Address::None && !(p.x >= 0 && p.x <= end.x)) ||
         (view.address[1] == Address::None && !(p.y >= 0 && p.y <= end.y)) ||
         (view.address[2] == Address::None && !(p.z >= 0 && p.z <= end.z));
}

template <class Unit>
VL_KERNEL glm::vec4 sample_field(const Field& field, glm::vec3 p) {
  return shown_values(field, filtered<Unit>(field, field.filter, p));
}

}  // namespace voxloupe
