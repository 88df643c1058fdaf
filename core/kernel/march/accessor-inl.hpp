// The accessor gives a layer's real values and gradients at points in texel coordinates. It is the only part of the
// marcher that knows where voxels live, and it reaches them through the back end's reader.

/// How a layer's voxels become one number.
struct Reading {
  Filter filter;
  ChannelMode mode;
  int channel;  // for Single

  /// The texture unit does all of it.
  VL_LANES bool is_one_fetch() const {
    return mode == ChannelMode::Single && (filter == Filter::Point || filter == Filter::Linear);
  }
};

VL_LANES Reading own_reading(const MarchLayer& layer) {
  return {layer.field.filter, layer.field.mode, layer.field.channel};
}

/// Eight voxels that a point lies among, and its place there.
struct Cell {
  Vec3 lower;
  Vec3 share;
};

VL_LANES Cell cell_around(const Vec3& p) {
  const Vec3 lower = floor_of(p - splat(0.5F));
  return {lower, p - splat(0.5F) - lower};
}

/// Whether a point is within `margin` of a face where the address modes tell.
VL_LANES Mask near_edge(const MarchLayer& layer, const Vec3& p, float margin) {
  if (!layer.has_edges) return Mask(false);
  return least_of(p) < margin || least_of(broadcast(layer.field.texture.size) - p) < margin;
}

/// A neighbour of weight 0 is left out, since it may be NaN.
VL_LANES Float between(Float a, Float b, Float share) { return select(share == 0.0F, a, mix(a, b, share)); }

VL_LANES Float exact_value(const MarchLayer& layer, int channel, const Vec3& p) {
  const Cell cell = cell_around(p);
  Float values[8];
  read_corners(layer.field.texture, channel, cell.lower, values);
  VL_UNROLL
  for (int axis = 2; axis >= 0; --axis) {
    VL_UNROLL
    for (int i = 0; i < (1 << axis); ++i) values[i] = between(values[i], values[i + (1 << axis)], cell.share[axis]);
  }
  return values[0] * layer.field.slope + layer.field.intercept;
}

/// The rules are those of filter_cubic.
VL_LANES Float cubic_value(const MarchLayer& layer, int channel, const Vec3& p) {
  const Field& field = layer.field;
  Float value = read_spline(field.spline, channel, within(p - splat(0.5F), field.texture.size - 1));
  if (!is_integer(field.texture.type)) {
    const Float nearest = read_texel(field.texture, channel, p);
    value = select(is_finite(nearest), value, nearest);
  }
  return value * field.slope + field.intercept;
}

VL_LANES Float channel_value(const MarchLayer& layer, Filter filter, int channel, const Vec3& p) {
  if (filter == Filter::Exact) return exact_value(layer, channel, p);
  if (filter == Filter::Cubic) return cubic_value(layer, channel, p);
  const Vec3 points[1] = {p};
  Float values[1];
  read_filtered(layer, filter, channel, points, values);
  return values[0];
}

/// atan2 to within 2e-7 of a turn, by a minimax polynomial for the first octant.
VL_LANES Float phase_of(Float x, Float y) {
  const Float ratio = saturate_unit(lesser(abs(x), abs(y)) / greater(abs(x), abs(y)));
  const Float square = ratio * ratio;
  constexpr float kTerms[] = {0.00681179F, -0.03360422F, 0.07962367F, -0.13233342F, 0.19807816F, -0.33317368F, 0.99999611F};
  Float angle = 0.0F;
  VL_UNROLL
  for (const float term : kTerms) angle = angle * square + term;
  angle = angle * ratio;
  angle = select(abs(y) > abs(x), 1.57079633F - angle, angle);
  angle = select(x < 0.0F, 3.14159265F - angle, angle);
  return select(x == x && y == y, select(y < 0.0F, -angle, angle), Float(NAN));  // NOLINT(misc-redundant-expression)
}

/// Scaled by its largest part, so that no square overflows.
VL_LANES Float length_of(const Float (&parts)[4]) {
  const Float largest = greater(greater(greater(abs(parts[0]), abs(parts[1])), greater(abs(parts[2]), abs(parts[3]))), 1e-37F);
  const Float inverse = 1.0F / largest;
  Float squares = 0.0F;
  VL_UNROLL
  for (const Float& part : parts) squares = squares + (part * inverse) * (part * inverse);
  return largest * squares * inverse_root(squares + 1e-30F);
}

/// What a layer shows at a point, as shown_values and level_of give it.
struct Shown {
  Float level;
  Vec3 channels;  // for ChannelMode::Color
};

/// Where the address modes tell, the slices' own filters take over, a lane at a time.
VL_LANES_CALL Vec4 shown_at_edge(const MarchLayer& layer, Reading reading, Mask mask, const Vec3& p) {
  const auto shown_one = [&](float x, float y, float z) {
    const Field& field = layer.field;
    const glm::vec4 stored = filtered<Unit>(field, reading.filter, glm::vec3(x, y, z) * field.texel_size);
    if (reading.mode == ChannelMode::Single) return glm::vec4(real_values(field, stored)[reading.channel]);
    const glm::vec4 shown = shown_values(field, stored);
    return glm::vec4(glm::vec3(shown), level_of(field, shown));
  };
  return per_lane(mask, shown_one, p.x, p.y, p.z);
}

/// Under any filter, channel mode and address mode. Lanes outside `wanted` may come out wrong.
VL_LANES Shown shown_at(const MarchLayer& layer, Reading reading, Mask wanted, const Vec3& p) {
  const bool single = reading.mode == ChannelMode::Single;
  Float values[4] = {0.0F, 0.0F, 0.0F, 0.0F};
  VL_NO_UNROLL
  for (int c = 0; c < (single ? 1 : layer.channels_read()); ++c) {
    set_element(values, c, channel_value(layer, reading.filter, single ? reading.channel : c, p));
  }
  Shown shown{values[0], {values[0], values[1], values[2]}};
  if (reading.mode == ChannelMode::Color) {
    const Mask finite = is_finite(values[0]) && is_finite(values[1]) && is_finite(values[2]);
    shown.level = select(finite, greatest_of(shown.channels), Float(NAN));
  } else if (reading.mode == ChannelMode::Sum) {
    shown.level = values[0] + values[1] + values[2] + values[3];
  } else if (reading.mode == ChannelMode::Magnitude) {
    shown.level = length_of(values);
  } else if (reading.mode == ChannelMode::Phase) {
    shown.level = phase_of(values[0], values[1]);
  }
  const Mask at_edge = wanted && near_edge(layer, p, 0.5F);
  if (any(at_edge)) {
    const Vec4 addressed = shown_at_edge(layer, reading, at_edge, p);
    shown = {select(at_edge, addressed.w, shown.level), select(at_edge, xyz(addressed), shown.channels)};
  }
  return shown;
}

/// Paint::channel_color
VL_LANES Int channel_color(const Paint& paint, const Vec3& channels) {
  const Vec3 color = within((channels - splat(paint.low)) * paint.inverse_width, glm::vec3(1));
  return pack_color30(paint.inverted ? splat(1.0F) - color : color);
}

/// The levels at some samples of a ray, and their colours if the layer has its own.
template <int kCount>
struct Levels {
  Float levels[kCount];
  Int colors[kCount];
};

/// Samples are `stride` apart from `first` on. Where each is one fetch, they are all in flight at once. Without
/// kGeneral, that must be so.
template <int kCount, bool kGeneral>
VL_LANES Levels<kCount> levels_along(const MarchLayer& layer, Reading reading, Mask wanted, const BoxRay& ray,
                                     Float first, Float stride) {
  Levels<kCount> found{};
  Vec3 points[kCount];
  VL_UNROLL
  for (int i = 0; i < kCount; ++i) points[i] = ray.at(first + float(i) * stride);
  if (!kGeneral || (reading.is_one_fetch() && !any(wanted && (near_edge(layer, points[0], 0.5F) ||
                                                              near_edge(layer, points[kCount - 1], 0.5F))))) {
    read_filtered(layer, reading.filter, reading.channel, points, found.levels);
  } else {
    VL_NO_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Shown shown = shown_at(layer, reading, wanted, ray.at(first + float(i) * stride));
      set_element(found.levels, i, shown.level);
      if (reading.mode == ChannelMode::Color) set_element(found.colors, i, channel_color(layer.paint, shown.channels));
    }
  }
  return found;
}

/// A multiple of the gradient of a layer's level, along the texel axes.
template <bool kGeneral>
VL_LANES Vec3 level_gradient(const MarchLayer& layer, Normals normals, Mask wanted, const Vec3& p) {
  const bool at_edge = kGeneral && any(wanted && near_edge(layer, p, 1.5F));
  if (at_edge) normals = Normals::Filtered;
  if constexpr (kReadsStoredNormals) {
    if (normals == Normals::Stored) return read_normal(layer, p);
  }
  Reading reading = own_reading(layer);
  if (normals == Normals::Trilinear) {
    Vec3 differences;
    if (reading.mode == ChannelMode::Single && read_differences(layer, wanted, p, differences)) {
      return differences * layer.gradient_scale;
    }
    reading.filter = Filter::Linear;
  }
  Float sides[6];
  if (!kGeneral || (reading.is_one_fetch() && !at_edge)) {
    const Vec3 points[6] = {{p.x + 1.0F, p.y, p.z}, {p.x - 1.0F, p.y, p.z}, {p.x, p.y + 1.0F, p.z},
                            {p.x, p.y - 1.0F, p.z}, {p.x, p.y, p.z + 1.0F}, {p.x, p.y, p.z - 1.0F}};
    read_filtered(layer, reading.filter, reading.channel, points, sides);
  } else {
    VL_UNROLL
    for (Float& side : sides) side = 0.0F;
    VL_NO_UNROLL
    for (int side = 0; side < 6; ++side) {
      const glm::vec3 offset = glm::vec3(unit_step(side / 2)) * (side % 2 == 0 ? 1.0F : -1.0F);
      set_element(sides, side, shown_at(layer, reading, wanted, p + broadcast(offset)).level);
    }
  }
  return Vec3{sides[0] - sides[1], sides[2] - sides[3], sides[4] - sides[5]} * layer.gradient_scale;
}

/// The stored label at a point. Labels are always clamped.
VL_LANES Float stored_label(const MarchLayer& layer, Mask wanted, const Vec3& p) {
  const Field& field = layer.field;
  if (!layer.smooth_labels) return read_texel(field.texture, field.channel, p);
  Float uniform = 0.0F;
  if (read_if_uniform(layer, p, uniform)) return uniform;
  const Cell cell = cell_around(p);
  Float corners[8];
  read_corners(field.texture, field.channel, cell.lower, corners);
  Mask mixed(false);
  VL_UNROLL
  for (int i = 1; i < 8; ++i) mixed = mixed || !(corners[i] == corners[0]);
  return any(wanted && mixed) ? vote(corners, cell.share) : corners[0];
}

/// The gradient of a stored label's share, as LabelTap defines it. The 64 voxels are read as eight cells.
VL_LANES Vec3 label_gradient(const MarchLayer& layer, Float label, const Vec3& p) {
  const Cell cell = cell_around(p);
  Vec3 gradient = splat(0.0F);
  VL_NO_UNROLL
  for (int part = 0; part < 8; ++part) {
    const glm::ivec3 tap = cell_corner(part) * 2;
    Float corners[8];
    read_corners(layer.field.texture, layer.field.channel, cell.lower + broadcast(tap - 1), corners);
    const LabelTap x[2] = {label_tap(tap.x, cell.share.x), label_tap(tap.x + 1, cell.share.x)};
    VL_UNROLL
    for (int row = 0; row < 4; ++row) {
      const LabelTap y = label_tap(tap.y + (row & 1), cell.share.y);
      const LabelTap z = label_tap(tap.z + (row >> 1), cell.share.z);
      const Mask left = corners[2 * row] == label;
      const Mask right = corners[2 * row + 1] == label;
      const Float weight = select(left, x[0].weight, Float(0.0F)) + select(right, x[1].weight, Float(0.0F));
      const Float slope = select(left, x[0].slope, Float(0.0F)) + select(right, x[1].slope, Float(0.0F));
      gradient = gradient + Vec3{slope * y.weight * z.weight, weight * y.slope * z.weight, weight * y.weight * z.slope};
    }
  }
  return gradient;
}
