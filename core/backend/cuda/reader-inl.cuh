// The marcher's reader on the GPU, through the texture unit, for inclusion in the namespace of its lanes.
// core/kernel/march/README.md says what each function gives.

using Entry = TransferEntry;
constexpr bool kReadsStoredNormals = true;
constexpr bool kHasOneMarcher = false;
constexpr int kLeapsPerTurn = 3;
constexpr int kProjectionLeaps = 2;
constexpr int kProjectionBatch = 8;

/// In shared memory, where the threads' elements of one layer lie side by side. Registers cannot be indexed, and local
/// memory would push the voxels out of the cache.
template <class T>
struct PerLayer {
  static_assert(sizeof(T) % 8 == 4, "an odd number of words puts each thread of a warp in another bank");
  static constexpr int kThreads = 64;  // of a block
  static constexpr std::size_t kBytesPerLayer = kThreads * sizeof(T);
  static_assert(kMaxLayers * kBytesPerLayer <= 48 << 10, "a block has no more shared memory without asking");

  VL_LANES T& operator[](int layer) const {
    extern __shared__ float shared_words[];
    return reinterpret_cast<T*>(shared_words)[layer * kThreads + threadIdx.y * blockDim.x + threadIdx.x];
  }
};

VL_LANES Entry load_entry(const TransferEntry* entries, unsigned index) { return entries[index]; }
VL_LANES int load_byte(const std::uint8_t* bytes, unsigned index) { return bytes[index]; }

/// The channel is chosen before the fetches, which then return only that one and are all in flight at once.
template <int kCount>
VL_LANES void fetch(cudaTextureObject_t object, int channel, bool wanted, const Vec3 (&points)[kCount],
                    float (&values)[kCount]) {
  const auto fetch_all = [&](auto part_of) {
    VL_UNROLL
    for (int i = 0; i < kCount; ++i) values[i] = part_of(tex3D<float4>(object, points[i].x, points[i].y, points[i].z));
  };
  VL_UNROLL
  for (float& value : values) value = 0;
  if (!wanted) return;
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
VL_LANES void fetch_texels(const TextureView& view, int channel, bool wanted, const Vec3 (&points)[kCount],
                           float (&values)[kCount]) {
  fetch(view.texels, channel, wanted, points, values);
  if (!is_integer(view.type)) return;
  VL_UNROLL
  for (float& value : values) value = float(__float_as_int(value));
}

template <int kCount>
VL_LANES void read_filtered(const MarchLayer& layer, Filter /*filter*/, int channel, bool wanted,
                            const Vec3 (&points)[kCount], float (&values)[kCount]) {
  fetch(layer.clamped, channel, wanted, points, values);
  const float slope = layer.field.slope * layer.field.texture.full_scale;
  VL_UNROLL
  for (float& value : values) value = value * slope + layer.field.intercept;
}

template <int kCount>
VL_LANES void read_channels(const MarchLayer& layer, Filter /*filter*/, bool wanted, const Vec3 (&points)[kCount],
                            float (&values)[kCount][4]) {
  const float slope = layer.field.slope * layer.field.texture.full_scale;
  VL_UNROLL
  for (int i = 0; i < kCount; ++i) {
    const float4 texel = wanted ? tex3D<float4>(layer.clamped, points[i].x, points[i].y, points[i].z) : float4{};
    const float parts[4] = {texel.x, texel.y, texel.z, texel.w};
    VL_UNROLL
    for (int c = 0; c < 4; ++c) values[i][c] = parts[c] * slope + layer.field.intercept;
  }
}

VL_LANES float read_texel(const TextureView& view, int channel, bool wanted, const Vec3& p) {
  float value[1];
  fetch_texels(view, channel, wanted, {p}, value);
  return value[0];
}

VL_LANES void read_corners(const TextureView& view, int channel, bool wanted, const Vec3& lower, float (&values)[8]) {
  Vec3 points[8];
  VL_UNROLL
  for (int i = 0; i < 8; ++i) points[i] = lower + broadcast(glm::vec3(cell_corner(i)) + 0.5F);
  fetch_texels(view, channel, wanted, points, values);
}

/// Two fetches save most votes: where the blend equals the nearest voxel, that voxel wins. Three labels could blend to
/// one of them by chance, which would move their junction by less than a voxel at that one sample.
template <int kCount>
VL_LANES void read_nearest_labels(const MarchLayer& layer, bool wanted, const Vec3 (&points)[kCount],
                                  float (&labels)[kCount], bool (&in_doubt)[kCount]) {
  const TextureView& view = layer.field.texture;
  float blends[kCount];
  fetch(layer.clamped, layer.field.channel, wanted, points, blends);
  fetch_texels(view, layer.field.channel, wanted, points, labels);
  VL_UNROLL
  for (int i = 0; i < kCount; ++i)
    in_doubt[i] = layer.smooth_labels && !(abs(blends[i] * view.full_scale - labels[i]) < 0.002F);
}

/// Each axis's four taps are two linear fetches (Sigg and Hadwiger, GPU Gems 2, chapter 20).
VL_LANES float read_spline(const TextureView& spline, int channel, bool wanted, const Vec3& position) {
  float places[3][2];
  float upper_share[3];
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const float lower = floor(position[axis]);
    const glm::vec4 weights = spline_weights(position[axis] - lower);
    const float to_normalized = inverse(float(spline.size[axis]));
    upper_share[axis] = weights.z + weights.w;
    places[axis][0] = (lower - 0.5F + quotient(weights.y, weights.x + weights.y)) * to_normalized;
    places[axis][1] = (lower + 1.5F + quotient(weights.w, upper_share[axis])) * to_normalized;
  }
  Vec3 points[8];
  VL_UNROLL
  for (int i = 0; i < 8; ++i) points[i] = {places[0][i & 1], places[1][(i >> 1) & 1], places[2][i >> 2]};
  float values[8];
  fetch(spline.linear, channel, wanted, points, values);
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

VL_LANES Vec3 read_normal(const MarchLayer& layer, bool wanted, const Vec3& p) {
  const float4 normal = wanted ? tex3D<float4>(layer.normals, p.x, p.y, p.z) : float4{};
  return {normal.x, normal.y, normal.z};
}
