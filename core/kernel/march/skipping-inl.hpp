// Empty-space skipping. A map tells how many macrocells around a point hold nothing that can show, and the ray leaps to
// where it leaves that cube.

/// The map of a layer that is composited.
struct DistanceMap {
  const std::uint8_t* distances;

  VL_LANES Int distance(Int macrocell) const { return load_byte(distances, macrocell); }
};

/// Which of a macrocell's four peaks are higher than a palette index. Each half of a word holds 255 - index + peak,
/// which carries into its ninth bit just where the peak is the higher.
struct HigherPeaks {
  Int even;
  Int odd;

  VL_LANES void include(Int peaks, Int index) {
    const Int headroom = (Int(255) - index) * 0x10001;
    even = even | ((peaks & 0xff00ff) + headroom);
    odd = odd | (((peaks >> 8) & 0xff00ff) + headroom);
  }

  VL_LANES Int distance() const {
    Int found = 0;
    VL_UNROLL
    for (int byte = 0; byte < 4; ++byte) {
      const Mask higher = ((byte % 2 == 0 ? even : odd) & (0x100 << (byte / 2 * 16))) > 0;
      found = select(higher, found, Int(peak_reach(byte) + 1));
    }
    return found;
  }
};

/// The map of a MIP, in which only a higher palette index than the ray has seen can show.
struct PeakMap {
  const std::uint32_t* peaks;
  Int seen;

  VL_LANES Int distance(Int macrocell) const {
    HigherPeaks higher{0, 0};
    higher.include(load_word(peaks, macrocell), seen);
    return higher.distance();
  }
};

/// The maps of several channels that are searched together. Those without peaks are left out.
struct ChannelPeakMaps {
  PeakMap maps[4];

  VL_LANES Int distance(Int macrocell) const {
    Int words[4];
    VL_UNROLL
    for (int c = 0; c < 4; ++c) words[c] = maps[c].peaks != nullptr ? load_word(maps[c].peaks, macrocell) : Int(0);
    HigherPeaks higher{0, 0};
    VL_UNROLL
    for (int c = 0; c < 4; ++c) higher.include(words[c], maps[c].seen);
    return higher.distance();
  }
};

/// The macrocell that a ray's sample lies in.
struct Macrocell {
  Whole x, y, z;

  VL_LANES Int index(const MacrocellGrid& grid) const {
    return (z.integer * grid.count.y + y.integer) * grid.count.x + x.integer;
  }

  /// Where the ray leaves the cube around it, whose faces are distance - 1/2 macrocells from its centre.
  VL_LANES Float exit(const MacrocellGrid& grid, const BoxRay& ray, Int distance) const {
    const Vec3 inverse = ray.inverse_step();
    const Vec3 center = (Vec3{x.value, y.value, z.value} + splat(0.5F - grid.shift)) * grid.edge - ray.origin;
    return least_of(center * inverse + absolute(inverse) * ((to_float(distance) - 0.5F) * grid.edge));
  }
};

VL_LANES Macrocell macrocell_at(const MacrocellGrid& grid, const Vec3& p) {
  const Vec3 place = saturated(p * broadcast(grid.inverse_size)) * broadcast(grid.size) + splat(grid.shift);
  return {Whole(place.x), Whole(place.y), Whole(place.z)};
}

/// The first sample of a ray that lies past both `sample` and `place`, but at most one past its end.
struct EverySample {
  VL_LANES Float past(const LayerRay& own, Float sample, Float place) const {
    return Whole(lesser(own.end, greater(sample, place))).value + 1.0F;
  }
};

/// The same in a brick, whose samples are a stride apart. The next brick's begin at its end.
struct StridedSamples {
  Float stride;

  VL_LANES Float past(const LayerRay& own, Float sample, Float place) const {
    const Float strides = Whole(quotient(lesser(own.end, greater(sample, place)) - sample, stride)).value;
    return lesser(own.end, sample + stride + strides * stride);
  }
};

/// Moves `sample` over what cannot show, and returns the lanes in which it has come to a macrocell that can. Lanes
/// outside `moving` stay, and the others stop at the ray's end. After kLeaps leaps it returns anyway, so that rays
/// with samples to take do not wait long for a neighbour that is crossing a gap.
template <int kLeaps, class Map, class Spacing>
VL_LANES Mask skip(const MacrocellGrid& grid, const Map& map, const LayerRay& own, const Spacing& samples, Mask moving,
                   Float& sample) {
  const BoxRay ray = own.texels;
  Mask arrived(false);
  VL_NO_UNROLL
  for (int leap = 0; leap < kLeaps; ++leap) {
    const Macrocell cell = macrocell_at(grid, ray.at(sample));
    const Int distance = map.distance(cell.index(grid));
    arrived = arrived || (moving && !(distance > 0));
    moving = moving && distance > 0;
    if (!any(moving)) break;
    sample = select(moving, samples.past(own, sample, cell.exit(grid, ray, distance)), sample);
    moving = moving && sample < own.end;
    if (!any(moving)) break;
  }
  return arrived;
}
