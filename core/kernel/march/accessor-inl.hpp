// The accessor gives a layer's real values and gradients at points in texel coordinates. It is the only part of the
// marcher that knows where voxels live, and it reaches them through the back end's reader.

/// How a layer's voxels become one number.
struct Reading {
  Filter filter;
  ChannelMode mode;
  int channel;  // for Single

  VL_LANES bool is_hardware() const { return filter == Filter::Point || filter == Filter::Linear; }
  VL_LANES bool is_one_fetch() const { return mode == ChannelMode::Single && is_hardware(); }
};

VL_LANES Reading own_reading(const MarchLayer& layer) {
  return {layer.field.filter, layer.field.mode, layer.field.channel};
}

VL_LANES Float real_value(const MarchLayer& layer, Float stored) {
  return stored * layer.field.slope + layer.field.intercept;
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

/// A neighbour of weight 0 is left out, since it may be NaN.
VL_LANES Float between(Float a, Float b, Float share) { return select(share == 0.0F, a, mix(a, b, share)); }

VL_LANES Float exact_value(const MarchLayer& layer, int channel, Mask wanted, const Vec3& p) {
  const Cell cell = cell_around(p);
  Float values[8];
  read_corners(layer.field.texture, channel, wanted, cell.lower, values);
  VL_UNROLL
  for (int axis = 2; axis >= 0; --axis) {
    VL_UNROLL
    for (int i = 0; i < (1 << axis); ++i) values[i] = between(values[i], values[i + (1 << axis)], cell.share[axis]);
  }
  return real_value(layer, values[0]);
}

/// The rules are those of filter_cubic.
VL_LANES Float cubic_value(const MarchLayer& layer, int channel, Mask wanted, const Vec3& p) {
  const Field& field = layer.field;
  Float value = read_spline(field.spline, channel, wanted, spline_position(field.texture, p));
  if (!is_integer(field.texture.type)) {
    const Float nearest = read_texel(field.texture, channel, wanted, p);
    value = select(is_finite(nearest), value, nearest);
  }
  return real_value(layer, value);
}

/// Under the two filters that the texture unit lacks.
VL_LANES Float computed_value(const MarchLayer& layer, Filter filter, int channel, Mask wanted, const Vec3& p) {
  return filter == Filter::Exact ? exact_value(layer, channel, wanted, p) : cubic_value(layer, channel, wanted, p);
}

VL_LANES Float channel_value(const MarchLayer& layer, Filter filter, int channel, Mask wanted, const Vec3& p) {
  if (filter == Filter::Exact || filter == Filter::Cubic) return computed_value(layer, filter, channel, wanted, p);
  const Vec3 points[1] = {p};
  Float values[1];
  read_filtered(layer, filter, channel, wanted, points, values);
  return values[0];
}

/// atan2 to within 2e-7 of a turn, by a minimax polynomial for the first octant.
VL_LANES Float phase_of(Float x, Float y) {
  const Float ratio = saturate_unit(lesser(abs(x), abs(y)) / greater(abs(x), abs(y)));
  const Float square = ratio * ratio;
  constexpr float kTerms[] = {0.00681179F, -0.03360422F, 0.07962367F, -0.13233342F,
                              0.19807816F, -0.33317368F, 0.99999611F};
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
  const Float largest =
      greater(greater(greater(abs(parts[0]), abs(parts[1])), greater(abs(parts[2]), abs(parts[3]))), 1e-37F);
  const Float scale = 1.0F / largest;
  Float squares = 0.0F;
  VL_UNROLL
  for (const Float& part : parts) squares = squares + (part * scale) * (part * scale);
  return largest * squares * inverse_root(squares + 1e-30F);
}

/// What a layer shows at a point, as shown_values and level_of give it.
struct Shown {
  Float level;
  Vec3 channels;  // for ChannelMode::Color
};

/// The real values of the channels that a reading takes, and 0 for the others.
VL_LANES void clamped_values(const MarchLayer& layer, Reading reading, Mask wanted, const Vec3& p, Float (&values)[4]) {
  const bool single = reading.mode == ChannelMode::Single;
  VL_UNROLL
  for (Float& value : values) value = 0.0F;
  if (!single && reading.is_hardware()) {
    Float fetched[1][4];
    read_channels(layer, reading.filter, wanted, {p}, fetched);
    VL_UNROLL
    for (int c = 0; c < 4; ++c) values[c] = c < layer.channels_read() ? fetched[0][c] : values[c];
    return;
  }
  VL_NO_UNROLL
  for (int c = 0; c < (single ? 1 : layer.channels_read()); ++c) {
    set_element(values, c, channel_value(layer, reading.filter, single ? reading.channel : c, wanted, p));
  }
}

/// The same under the address modes. Adding differences from the first term keeps a constant exactly.
VL_LANES void addressed_values(const MarchLayer& layer, Reading reading, Mask wanted, const Vec3& p,
                               Float (&values)[4]) {
  const Addressed addressed = address(layer, reading.filter, p);
  const bool wraps =
      layer.has_edges && any(wanted && addressed.opposite[0] + addressed.opposite[1] + addressed.opposite[2] > 0.0F);
  Float first[4] = {0.0F, 0.0F, 0.0F, 0.0F};
  VL_NO_UNROLL
  for (int index = 0; index < (wraps ? 8 : 1); ++index) {
    Float weight = 1.0F;
    const Vec3 point = addressed.term(index, layer.field.texture.size, weight);
    const Mask counts = wanted && weight > 0.0F;
    if (index > 0 && !any(counts)) continue;
    Float term[4];
    clamped_values(layer, reading, counts, point, term);
    VL_UNROLL
    for (int c = 0; c < 4; ++c) {
      if (index == 0) first[c] = values[c] = term[c];
      if (index > 0) values[c] = select(counts, values[c] + (term[c] - first[c]) * weight, values[c]);
    }
  }
  if (!layer.field.has_border) return;
  const Float border = real_value(layer, layer.field.border);
  VL_UNROLL
  for (int c = 0; c < 4; ++c) {
    if (c >= (reading.mode == ChannelMode::Single ? 1 : layer.channels_read())) break;
    values[c] = select(addressed.inside < 1.0F, between(border, values[c], addressed.inside), values[c]);
  }
}

/// Under any filter, channel mode and address mode. Lanes outside `wanted` may come out wrong.
VL_LANES_CALL_ON_CPU Shown shown_at(const MarchLayer& layer, Reading reading, Mask wanted, const Vec3& p) {
  Float values[4] = {0.0F, 0.0F, 0.0F, 0.0F};
  addressed_values(layer, reading, wanted, p, values);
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
  return shown;
}

/// Paint::channel_color
VL_LANES Int channel_color(const Paint& paint, const Vec3& channels) {
  const Vec3 color = saturated((channels - splat(paint.low)) * paint.inverse_width);
  return pack_color30(paint.inverted ? splat(1.0F) - color : color);
}

/// The levels at some samples of a ray, and their colours if the layer has its own.
template <int kCount>
struct Levels {
  Float levels[kCount];
  Int colors[kCount];
};

/// Samples are `stride` apart from `first` on. Where each is one fetch, they are all in flight at once; without
/// kAnyReading, that must be so. One channel away from the faces needs neither the address modes nor a reduction.
template <int kCount, bool kAnyReading>
VL_LANES Levels<kCount> levels_along(const MarchLayer& layer, Reading reading, Mask wanted, const BoxRay& ray,
                                     Float first, Float stride) {
  Levels<kCount> found{};
  Vec3 points[kCount];
  VL_UNROLL
  for (int i = 0; i < kCount; ++i) points[i] = ray.at(first + float(i) * stride);
  const bool direct =
      !kAnyReading ||
      (reading.mode == ChannelMode::Single &&
       !any(wanted && (near_edge(layer, points[0], 0.5F) || near_edge(layer, points[kCount - 1], 0.5F))));
  if (direct && (!kAnyReading || reading.is_hardware())) {
    read_filtered(layer, reading.filter, reading.channel, wanted, points, found.levels);
  } else if (direct && kCount > 1) {
    VL_NO_UNROLL
    for (int i = 0; i < kCount; ++i) {
      set_element(found.levels, i,
                  computed_value(layer, reading.filter, reading.channel, wanted, ray.at(first + float(i) * stride)));
    }
  } else {
    VL_NO_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Shown shown = shown_at(layer, reading, wanted, sample_point(layer, ray, first + float(i) * stride));
      set_element(found.levels, i, shown.level);
      if (reading.mode == ChannelMode::Color) set_element(found.colors, i, channel_color(layer.paint, shown.channels));
    }
  }
  return found;
}

/// A multiple of the gradient of a layer's level, along the texel axes.
template <bool kAnyReading>
VL_LANES Vec3 level_gradient(const MarchLayer& layer, Normals normals, Mask wanted, const Vec3& p) {
  const bool at_edge = kAnyReading && any(wanted && near_edge(layer, p, 1.5F));
  if (at_edge) normals = Normals::Filtered;
  if constexpr (kReadsStoredNormals) {
    if (normals == Normals::Stored) return read_normal(layer, wanted, p);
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
  if (!kAnyReading || (reading.is_one_fetch() && !at_edge)) {
    const Vec3 points[6] = {{p.x + 1.0F, p.y, p.z}, {p.x - 1.0F, p.y, p.z}, {p.x, p.y + 1.0F, p.z},
                            {p.x, p.y - 1.0F, p.z}, {p.x, p.y, p.z + 1.0F}, {p.x, p.y, p.z - 1.0F}};
    read_filtered(layer, reading.filter, reading.channel, wanted, points, sides);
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

/// The labels at successive samples of a ray. Labels are always clamped.
template <int kCount>
VL_LANES void labels_along(const MarchLayer& layer, Mask wanted, const BoxRay& ray, Float first, Float stride,
                           Float (&labels)[kCount]) {
  Vec3 points[kCount];
  VL_UNROLL
  for (int i = 0; i < kCount; ++i) points[i] = ray.at(first + float(i) * stride);
  Mask in_doubt[kCount];
  read_nearest_labels(layer, wanted, points, labels, in_doubt);
  VL_NO_UNROLL
  for (int i = 0; i < kCount; ++i) {
    const Mask votes = wanted && element(in_doubt, i);
    if (!any(votes)) continue;
    const Cell cell = cell_around(ray.at(first + float(i) * stride));
    Float corners[8];
    read_corners(layer.field.texture, layer.field.channel, votes, cell.lower, corners);
    Mask mixed(false);
    VL_UNROLL
    for (int corner = 1; corner < 8; ++corner) mixed = mixed || !(corners[corner] == corners[0]);
    const Float winner = any(votes && mixed) ? vote(corners, cell.share) : corners[0];
    set_element(labels, i, select(votes, winner, element(labels, i)));
  }
  VL_UNROLL
  for (Float& label : labels) label = real_value(layer, label);
}

/// The gradient of a label's share, as LabelTap defines it. The 64 voxels are read as eight cells.
VL_LANES Vec3 label_gradient(const MarchLayer& layer, Float label, Mask wanted, const Vec3& p) {
  const Cell cell = cell_around(p);
  Vec3 gradient = splat(0.0F);
  VL_NO_UNROLL
  for (int part = 0; part < 8; ++part) {
    const glm::ivec3 tap = cell_corner(part) * 2;
    Float corners[8];
    read_corners(layer.field.texture, layer.field.channel, wanted, cell.lower + broadcast(tap - 1), corners);
    const LabelTap x[2] = {label_tap(tap.x, cell.share.x), label_tap(tap.x + 1, cell.share.x)};
    VL_UNROLL
    for (int row = 0; row < 4; ++row) {
      const LabelTap y = label_tap(tap.y + (row & 1), cell.share.y);
      const LabelTap z = label_tap(tap.z + (row >> 1), cell.share.z);
      const Mask left = real_value(layer, corners[2 * row]) == label;
      const Mask right = real_value(layer, corners[2 * row + 1]) == label;
      const Float weight = select(left, x[0].weight, Float(0.0F)) + select(right, x[1].weight, Float(0.0F));
      const Float slope = select(left, x[0].slope, Float(0.0F)) + select(right, x[1].slope, Float(0.0F));
      gradient = gradient + Vec3{slope * y.weight * z.weight, weight * y.slope * z.weight, weight * y.weight * z.slope};
    }
  }
  return gradient;
}
