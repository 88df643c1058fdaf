// Null-collision tracking through one layer (Novak and others, "Monte Carlo Methods for Volumetric Light Transport
// Simulation", 2018). A ray draws tentative collisions from a majorant of the extinction, and each is real with the
// ratio of the extinction to that. Distances and extinctions are counted in steps, as the marcher's are.

/// A ray of a path, from 0 to `end`. It is shortened to its nearest collision, layer by layer.
struct Flight {
  Ray ray;
  Float end;
  Float travelled;  // since the path first scattered, in scene space; negative before that
  /// A shadow ray takes the ratio at each tentative collision into its transmittance, and risks ending only below this.
  /// With 1, it ends just where a path would scatter.
  Float least_transmittance;
  Float transmittance = 1.0F;

  // Of the collision.
  Float layer = -1.0F;  // -1 for none
  Vec3 texel = splat(0.0F);
  Float level = 0.0F;
  Int color = 0;
  BrickSpan span = no_brick(0.0F, 1.0F);
};

/// Of a step with this opacity. An opaque one is dense enough to be a surface, and no denser.
VL_LANES Float extinction_of(Float alpha) { return -log_of(1.0F - lesser(kDensestStep, alpha)); }

/// Of a macrocell's four majorants, the one that takes a ray farthest for its cost. A larger cube has fewer faces to
/// stop at, and may have more tentative collisions.
struct Majorant {
  Float extinction;
  Int distance;  // as a skipping map gives it

  /// `empty` is the skipping map's distance, whose cube has no extinction at all.
  VL_LANES Majorant(Int peaks, Int empty, Float macrocells_per_step) : extinction(0.0F), distance(empty) {
    constexpr float kCollisionCost = 1.5F;  // in faces
    Float least_cost = quotient(macrocells_per_step, greater(1e-20F, to_float(empty) - 0.5F));
    VL_UNROLL
    for (int byte = 0; byte < 4; ++byte) {
      const Int code = (peaks >> (8 * byte)) & 255;
      const Float bound = select(code > 0, as_float((code << kMajorantShift) + kMajorantBits), Float(0.0F));
      const Float cost = macrocells_per_step * (1 / (float(peak_reach(byte)) + 0.5F)) + bound * kCollisionCost;
      const Mask better = cost < least_cost;
      least_cost = lesser(least_cost, cost);
      extinction = select(better, bound, extinction);
      distance = select(better, Int(peak_reach(byte) + 1), distance);
    }
  }
};

/// The opacity of one step at a place, and in `found` what gives it.
template <bool kAnyReading>
VL_LANES Float opacity_at(const MarchLayer& layer, Mask wanted, const BoxRay& texels, Float place, Levels<1>& found) {
  if (kAnyReading && layer.labelled()) {
    labels_along(layer, wanted, texels, place, 0.0F, found.levels);
    return select(is_finite(found.levels[0]) && !(found.levels[0] == 0.0F), Float(layer.opacity), Float(0.0F));
  }
  found = levels_along<1, kAnyReading>(layer, own_reading(layer), wanted, texels, place, 0.0F);
  Entry entries[1];
  look_up(layer.table, found.levels, entries);
  if (!kAnyReading || !layer.colored()) found.colors[0] = entries[0].color;
  Float alpha = select(is_finite(found.levels[0]), entries[0].alpha, Float(0.0F));
  if (kAnyReading && layer.boundary_scale > 0)
    alpha = alpha * boundary_share(layer, wanted && alpha > 0.0F, texels, place);
  return alpha;
}

/// Follows a flight into the next brick. Light that has been scattered needs less detail the farther it has come,
/// which keeps it from asking for the finest bricks everywhere.
VL_LANES void track_into_brick(const MarchLayer& layer, Mask lanes, const Flight& flight, const BoxRay& own, float step,
                               Float& place, BoxRay& texels, BrickSpan& span) {
  constexpr float kSpread = 0.04F;  // a pixel's size for each unit of the way
  lanes = follow_link(layer, lanes, texels, span);
  if (!any(lanes)) return;
  const Mask scattered = flight.travelled >= 0.0F;
  const Float way = flight.travelled + place * step;
  const Mask found =
      enter_brick(*layer.bricks, lanes, own, place, texels, span, select(scattered, way * kSpread, Float(0.0F)));
  span.links_end = select(lanes && scattered, lesser(span.links_end, place + way / step), span.links_end);
  place = select(lanes && !found, span.end, place);
}

template <bool kAnyReading, bool kStreamed>
VL_LANES void track(const MarchScene& scene, int index, const std::uint32_t* majorants, PathRandom& random,
                    Flight& flight) {
  constexpr float kPastFace = 0.002F;
  const MarchLayer& layer = scene.layers[index];
  const MacrocellGrid& grid = layer.macrocells.grid;
  const bool streams = kStreamed && layer.bricks != nullptr;
  const BoxRay own = texel_ray(scene, layer, flight.ray);
  const Interval inside = own.inside(layer.box);
  Float place = greater(0.0F, inside.begin);
  const Float end = lesser(flight.end, inside.end);
  Mask going = place < end && flight.transmittance > 0.0F;
  BoxRay texels = own;
  BrickSpan span = no_brick(streams ? place : Float(INFINITY), layer.stride);
  Float depth = -log_of(1.0F - random.next(going));  // the optical depth to the next tentative collision
  VL_NO_UNROLL
  while (any(going)) {
    if (streams && any(going && place >= span.end)) {
      track_into_brick(layer, going && place >= span.end, flight, own, scene.step, place, texels, span);
    }
    const Mask moves = going && place < span.end;
    const Macrocell cell = macrocell_at(grid, texels.at(place));
    const Majorant majorant(load_word(majorants, cell.index(grid)),
                            load_byte(layer.macrocells.distances, cell.index(grid)),
                            greatest_of(absolute(texels.step)) / grid.edge);
    const Float face = greater(place, cell.exit(grid, texels, majorant.distance)) * (1 + 0x1p-20F) + kPastFace;
    const Float exit = lesser(lesser(end, span.end), face);
    const Float crossed = (exit - place) * majorant.extinction;
    const Mask tentative = moves && depth < crossed;
    place = select(tentative, place + quotient(depth, majorant.extinction), select(moves, exit, place));
    depth = select(moves, depth - crossed, depth);
    going = going && place < end;
    if (!any(tentative)) continue;

    Levels<1> found{};
    const Float extinction = extinction_of(opacity_at<kAnyReading>(layer, tentative, texels, place, found));
    const Float left = flight.transmittance * (1.0F - quotient(extinction, majorant.extinction));
    const Float chance = random.next(tentative);
    const Mask collides = tentative && chance * flight.least_transmittance >= left;
    flight.transmittance = select(tentative, greater(flight.least_transmittance, left), flight.transmittance);
    depth = select(tentative, -log_of(1.0F - random.next(tentative)), depth);
    going = going && !collides;
    flight.end = select(collides, place, flight.end);
    flight.layer = select(collides, Float(float(index)), flight.layer);
    flight.texel = select(collides, texels.at(place), flight.texel);
    flight.level = select(collides, found.levels[0], flight.level);
    flight.color = select(collides, found.colors[0], flight.color);
    flight.span.stride = select(collides, span.stride, flight.span.stride);
    flight.span.gradient_weights = select(collides, span.gradient_weights, flight.span.gradient_weights);
  }
}
