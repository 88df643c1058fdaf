// The marcher's reader on the CPU, for inclusion in the namespace of its lanes. core/kernel/march/README.md says what
// each function gives.

constexpr bool kReadsStoredNormals = false;
constexpr bool kHasOneMarcher = true;
constexpr int kLeapsPerTurn = INT_MAX;  // a batch costs far more than a leap, so a packet waits for all its rays
constexpr int kProjectionLeaps = INT_MAX;
constexpr int kProjectionBatch = 4;

template <class T>
using PerLayer = T[kMaxLayers];

struct Entry {
  Int color;
  Float alpha;
};

VL_LANES Entry load_entry(const TransferEntry* entries, Int index) {
  const Addresses entry(entries, index);
  const Float alpha = as_float(entry.words(offsetof(TransferEntry, alpha)));
  return {any(alpha > 0.0F) ? entry.words(offsetof(TransferEntry, color)) : Int(0), alpha};
}

VL_LANES Int load_byte(const std::uint8_t* bytes, Int index) { return Addresses(bytes, index).words() & 255; }

VL_LANES_CALL void read_many(const Field& field, Filter filter, int channel, const Vec3* points, Float* values,
                             int count) {
  const Texels texels(field.texture, channel);
  for (int i = 0; i < count; ++i) {
    const Float p[3] = {points[i].x, points[i].y, points[i].z};
    values[i] = (filter == Filter::Point ? texels.nearest(p) : texels.linear(p)) * field.slope + field.intercept;
  }
}

template <int kCount>
VL_LANES void read_filtered(const MarchLayer& layer, Filter filter, int channel, Mask /*wanted*/,
                            const Vec3 (&points)[kCount], Float (&values)[kCount]) {
  read_many(layer.field, filter, channel, points, values, kCount);
}

VL_LANES_CALL void read_all_channels(const Field& field, Filter filter, const Vec3& p, Float (&values)[4]) {
  const Texels texels(field.texture, 0);
  if (filter == Filter::Point) {
    texels.nearest_channels({p.x, p.y, p.z}, field.channels, values);
  } else {
    texels.linear_channels({p.x, p.y, p.z}, field.channels, values);
  }
  for (int c = 0; c < 4; ++c) values[c] = c < field.channels ? values[c] * field.slope + field.intercept : Float(0.0F);
}

template <int kCount>
VL_LANES void read_channels(const MarchLayer& layer, Filter filter, Mask /*wanted*/, const Vec3 (&points)[kCount],
                            Float (&values)[kCount][4]) {
  for (int i = 0; i < kCount; ++i) read_all_channels(layer.field, filter, points[i], values[i]);
}

VL_LANES_CALL Float read_texel(const TextureView& view, int channel, Mask /*wanted*/, const Vec3& p) {
  return Texels(view, channel).nearest({p.x, p.y, p.z});
}

VL_LANES_CALL void read_corners(const TextureView& view, int channel, Mask /*wanted*/, const Vec3& lower,
                                Float (&values)[8]) {
  const Texels texels(view, channel);
  Float share[3];
  texels.corners(texels.cell({lower.x, lower.y, lower.z}, share), 0, values);
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    // Past a face, both of a cell's sides are the texel on that face.
    const Mask before = lower[axis] < 0.0F;
    const Mask after = share[axis] > 0.0F;
    if (!any(before || after)) continue;
    for (int low = 0; low < 8; ++low) {
      const int high = low | 1 << axis;
      values[high] = select(before, values[low], values[high]);
      values[low] = select(after, values[high], values[low]);
    }
  }
}

/// Reading all of a cell's corners costs little more than reading one, so smooth labels always go to the vote.
template <int kCount>
VL_LANES void read_nearest_labels(const MarchLayer& layer, Mask wanted, const Vec3 (&points)[kCount],
                                  Float (&labels)[kCount], Mask (&in_doubt)[kCount]) {
  for (int i = 0; i < kCount; ++i) {
    labels[i] =
        layer.smooth_labels ? Float(0.0F) : read_texel(layer.field.texture, layer.field.channel, wanted, points[i]);
    in_doubt[i] = Mask(layer.smooth_labels);
  }
}

/// A lane at a time, with the four taps of a row in one short vector.
VL_LANES_CALL Float read_spline(const TextureView& spline, int channel, Mask wanted, const Vec3& position) {
  using Row = float __attribute__((vector_size(16)));
  Spilled lowers[3];
  Spilled weights[3][4];
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Float t = position[axis] - floor(position[axis]);
    const Float s = 1.0F - t;
    lowers[axis] = Spilled(floor(position[axis]));
    weights[axis][0] = Spilled(s * s * s * (1.0F / 6));
    weights[axis][1] = Spilled(2.0F / 3 + t * t * (0.5F * t - 1.0F));
    weights[axis][2] = Spilled(2.0F / 3 + s * s * (0.5F * s - 1.0F));
    weights[axis][3] = Spilled(t * t * t * (1.0F / 6));
  }
  const float* coefficients = reinterpret_cast<const float*>(spline.voxels) + channel;
  const std::size_t strides[3] = {std::size_t(spline.channels), std::size_t(spline.channels) * spline.size.x,
                                  std::size_t(spline.channels) * spline.size.x * spline.size.y};
  const Spilled needed(select(wanted, Float(1.0F), Float(0.0F)));
  Spilled results(0.0F);
  for (int lane = 0; lane < kLanes; ++lane) {
    if (needed.values[lane] == 0) continue;
    std::size_t taps[3][4];
    VL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int first = int(lowers[axis].values[lane]) - 1;
      if (first >= 0 && first + 3 < spline.size[axis]) [[likely]] {
        VL_UNROLL
        for (int i = 0; i < 4; ++i) taps[axis][i] = (first + i) * strides[axis];
      } else {
        for (int i = 0; i < 4; ++i) {
          taps[axis][i] = address_index(first + i, spline.size[axis], spline.address[axis]) * strides[axis];
        }
      }
    }
    const bool packed = spline.channels == 1 && taps[0][3] == taps[0][0] + 3;
    // Summing differences from one tap keeps a constant exactly.
    const float origin = coefficients[taps[0][1] + taps[1][1] + taps[2][1]];
    Row sum{};
    VL_UNROLL
    for (int z = 0; z < 4; ++z) {
      Row plane{};
      VL_UNROLL
      for (int y = 0; y < 4; ++y) {
        const float* start = coefficients + taps[1][y] + taps[2][z];
        Row row;
        if (packed) {
          std::memcpy(&row, start + taps[0][0], sizeof(row));
        } else {
          row = Row{start[taps[0][0]], start[taps[0][1]], start[taps[0][2]], start[taps[0][3]]};
        }
        plane += (row - origin) * weights[1][y].values[lane];
      }
      sum += plane * weights[2][z].values[lane];
    }
    float total = 0;
    VL_UNROLL
    for (int x = 0; x < 4; ++x) total += sum[x] * weights[0][x].values[lane];
    results.values[lane] = origin + total;
  }
  return results.lanes();
}

/// Away from the faces, the six cells share the point's addresses and shares.
VL_LANES_CALL bool read_differences(const MarchLayer& layer, Mask wanted, const Vec3& p, Vec3& differences) {
  const TextureView& view = layer.field.texture;
  if (least(view.size) < 4 || greatest(view.size) > 0x1p17F) return false;  // the margin below would round away
  const Vec3 inner = within(p - splat(1.5F), glm::vec3(view.size - 3) - 0.01F) + splat(1.0F);
  const Vec3 moved = inner + splat(0.5F) - p;
  if (any(wanted && dot(moved, moved) > 1e-6F)) return false;
  const Texels texels(view, layer.field.channel);
  Float share[3];
  const Addresses cell = texels.cell({inner.x, inner.y, inner.z}, share);
  Float sides[6];
  for (int side = 0; side < 6; ++side) {
    Float values[8];
    texels.corners(cell, side % 2 == 0 ? texels.stride(side / 2) : -texels.stride(side / 2), values);
    VL_UNROLL
    for (int axis = 2; axis >= 0; --axis) {
      VL_UNROLL
      for (int i = 0; i < (1 << axis); ++i) values[i] = mix(values[i], values[i + (1 << axis)], share[axis]);
    }
    sides[side] = values[0];
  }
  differences = Vec3{sides[0] - sides[1], sides[2] - sides[3], sides[4] - sides[5]} * layer.field.slope;
  return true;
}

/// Only code that kReadsStoredNormals discards names it.
Vec3 read_normal(const MarchLayer& layer, Mask wanted, const Vec3& p);
