// Empty-space skipping. A map tells how many bricks around a point hold nothing that can show, and the ray leaps to
// where it leaves that cube.

/// The map of a layer that is composited.
struct DistanceMap {
  const std::uint8_t* distances;

  VL_LANES Int distance(Int brick) const { return load_byte(distances, brick); }
};

/// The map of a MIP, in which only a higher palette index than the ray has seen can show.
struct PeakMap {
  const std::uint32_t* peaks;
  Int seen;

  VL_LANES Int distance(Int brick) const {
    const Int around = load_word(peaks, brick);
    Int found = 0;
    VL_UNROLL
    for (int byte = 0; byte < 4; ++byte) {
      found = select(((around >> (8 * byte)) & 255) > seen, found, Int(peak_reach(byte) + 1));
    }
    return found;
  }
};

/// Paint::palette_index
VL_LANES Int palette_index(const Paint& paint, Float value) {
  return Whole(saturate_unit((value - paint.low) * paint.inverse_width) * float(kPaletteSize - 1) + 0.5F).integer;
}

/// The first sample from `sample` on that can show, or one from `end` on. Lanes outside `moving` stay. Leaping has a
/// loop of its own, so that neighbouring rays come to their fetches together.
template <class Map>
VL_LANES Float skip(const BrickGrid& grid, const Map& map, const BoxRay& ray, Mask moving, Float sample, Float end) {
  const Vec3 per_brick = ray.inverse_step * grid.edge;
  const Vec3 stride{abs(per_brick.x), abs(per_brick.y), abs(per_brick.z)};
  // Where the ray enters the brick at the origin, along each axis.
  const Vec3 entry = (stride - per_brick) * -0.5F - ray.origin * ray.inverse_step;
  for (moving = moving && sample < end; any(moving); moving = moving && sample < end) {
    const Vec3 place = within(ray.at(sample) * grid.inverse_edge, grid.last);
    const Whole x(place.x);
    const Whole y(place.y);
    const Whole z(place.z);
    const Int distance = map.distance((z.integer * grid.count.y + y.integer) * grid.count.x + x.integer);
    moving = moving && distance > 0;
    if (!any(moving)) break;
    const Float exit = least_of(entry + Vec3{x.value, y.value, z.value} * per_brick + stride * to_float(distance));
    // A sample just on the cube's face is looked at, since it belongs to either side.
    sample = select(moving, Whole(limited(greater(sample, exit - 0.01F), 0x1p23F - 1)).value + 1.0F, sample);
  }
  return sample;
}
