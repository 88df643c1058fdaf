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

/// Moves `sample` over what cannot show, and returns the lanes in which it has come to a macrocell that can. Lanes
/// outside `moving` stay, and the others stop past the ray's end. After kLeaps leaps it returns anyway, so that rays
/// with samples to take do not wait long for a neighbour that is crossing a gap.
template <int kLeaps, class Map>
VL_LANES Mask skip(const MacrocellGrid& grid, const Map& map, const LayerRay& own, Mask moving, Float& sample) {
  const BoxRay ray = own.texels;
  const Vec3 inverse = ray.inverse_step();
  Mask arrived(false);
  VL_NO_UNROLL
  for (int leap = 0; leap < kLeaps; ++leap) {
    const Vec3 place =
        saturated(ray.at(sample) * broadcast(grid.inverse_size)) * broadcast(grid.size) + splat(grid.shift);
    const Whole x(place.x);
    const Whole y(place.y);
    const Whole z(place.z);
    const Int distance = map.distance((z.integer * grid.count.y + y.integer) * grid.count.x + x.integer);
    arrived = arrived || (moving && !(distance > 0));
    moving = moving && distance > 0;
    if (!any(moving)) break;
    // The cube's faces are distance - 1/2 macrocells from the macrocell's centre.
    const Vec3 center = (Vec3{x.value, y.value, z.value} + splat(0.5F - grid.shift)) * grid.edge - ray.origin;
    const Float reach = (to_float(distance) - 0.5F) * grid.edge;
    const Float exit = least_of(center * inverse + Vec3{abs(inverse.x), abs(inverse.y), abs(inverse.z)} * reach);
    sample = select(moving, Whole(lesser(own.end, greater(sample, exit))).value + 1.0F, sample);
    moving = moving && sample < own.end;
    if (!any(moving)) break;
  }
  return arrived;
}

/// The same within one brick, whose samples are a stride apart.
template <int kLeaps, class Map>
VL_LANES Mask skip_in_brick(const MacrocellGrid& grid, const Map& map, LayerRay own, const BrickSpan& span, Float phase,
                            Mask moving, Float& sample) {
  own.end = lesser(own.end, span.end);
  const Float before = sample;
  const Mask arrived = skip<kLeaps>(grid, map, own, moving, sample);
  sample = select(sample > before, lesser(span.end, on_stride(sample, span.stride, phase)), sample);
  return arrived && sample < own.end;
}
