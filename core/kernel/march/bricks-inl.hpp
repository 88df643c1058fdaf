// How rays find the bricks of a streamed layer. A ray is aimed anew at each brick's slot, so that within a brick the
// marcher reads the atlas as it would a whole texture, at no cost for each sample. It looks its first brick up in the
// page table, and from there follows links for as long as its level will do.

/// The stride of a ray before its first brick, which is longer than any other.
constexpr float kNoStride = 0x1p20F;

/// What a ray knows of the brick that it is in.
struct BrickSpan {
  Float end;              // the first sample past it
  Float stride;           // from one of its samples to the next
  Vec3 exits;             // where the ray crosses its farther face along each axis
  Float number;           // as in BrickEntry
  Float links_end;        // from this sample on, the ray may need another level
  Vec3 gradient_weights;  // as in BrickLevel
};

/// That of a ray that is in no brick before the sample `end`.
VL_LANES BrickSpan no_brick(Float end, Float stride) { return {end, stride, splat(0.0F), 0.0F, -1.0F, splat(1.0F)}; }

/// Bricks overlap by this many texels, so that a ray along a face does not cross it at every sample.
constexpr float kBrickOverlap = 0.01F;

/// No product overflows.
VL_LANES Int brick_hash(Int x, Int y, Int z, int level) {
  const Int sum = (x & 1023) * 0x4f1bb + (y & 1023) * 0x6a09f + (z & 1023) * 0x3b675 + level * 0x2545f;
  return sum ^ (sum >> 13);
}

VL_LANES Mask is_zero(Int word) { return !(word > 0) && word > -1; }

/// A BrickEntry, whose slot is -1 for a brick that is not in the atlas.
struct FoundBrick {
  Int slot;
  Int number;

  VL_LANES Vec3 slot_place() const { return {to_float(slot & 255), to_float((slot >> 8) & 255), to_float(slot >> 16)}; }
};

VL_LANES FoundBrick look_up_brick(const BrickTable& table, Mask wanted, Int x, Int y, Int z, int level) {
  const Int low = x | (y << 20);
  const Int high = (y >> 12) | (z << 8) | Int(level << 28);
  const auto* words = reinterpret_cast<const std::uint32_t*>(table.entries);
  FoundBrick brick{-1, 0};
  VL_NO_UNROLL
  for (Int place = brick_hash(x, y, z, level); any(wanted); place = place + 1) {
    const Int first = (place & table.entry_mask) << 2;
    const Int entry_high = load_word(words, first + 1);
    const Mask found = wanted && is_zero((load_word(words, first) ^ low) | (entry_high ^ high));
    brick = {select(found, load_word(words, first + 2), brick.slot),
             select(found, load_word(words, first + 3), brick.number)};
    wanted = wanted && !found && !is_zero(entry_high ^ -1);
  }
  return brick;
}

/// From a sample to the first at or after it that a stride takes. `phase` is the ray's, from 0 to 1.
VL_LANES Float on_stride(Float sample, Float stride, Float phase) {
  const Float first = floor(phase * stride);
  return ceil(quotient(sample - first, stride)) * stride + first;
}

/// Aims the `wanted` lanes of `texels` at the finest brick around `sample` that a pixel calls for and the atlas has,
/// and asks for what is missing. `own` is the ray in the volume's texel coordinates. Returns the lanes that found a
/// brick.
VL_LANES Mask enter_brick(const BrickTable& table, Mask wanted, const BoxRay& own, Float sample, BoxRay& texels,
                          BrickSpan& span, Float least_pixel = 0.0F) {
  const BrickGeometry& geometry = table.geometry;
  const Vec3 p =
      within(own.at(sample) - splat(geometry.inset), geometry.size - 2 * geometry.inset) + splat(geometry.inset);
  const Vec3 from_eye = (p - broadcast(geometry.eye)) * broadcast(geometry.spacing);
  const Float square = dot(from_eye, from_eye) + 1e-6F;
  const Float pixel =
      greater(greater(geometry.least_pixel, least_pixel), square * inverse_root(square) * geometry.pixel_per_distance);
  const Vec3 scene_step = own.step * broadcast(geometry.spacing);
  const Float samples_per_pixel =
      inverse_root(dot(scene_step, scene_step)) * inverse(geometry.pixel_per_distance + 1e-20F);
  const Mask approaches = dot(from_eye, scene_step) < 0.0F;
  const Vec3 inverse_step = own.inverse_step();
  Float samples_left = 0x1p22F;
  Mask searching = wanted;
  Vec3 missing = splat(0.0F);
  Float missing_level = -1.0F;
  span.links_end = select(wanted, Float(-1.0F), span.links_end);
  VL_NO_UNROLL
  for (int i = 0; i < table.level_count && any(searching); ++i) {
    const Mask here = searching && !(pixel > table.levels[i].coarser_from);
    if (!any(here)) continue;
    const BrickLevel& level = table.levels[i];
    const Vec3 place = p * broadcast(level.scale) + broadcast(level.offset);
    const Vec3 brick = floor_of(within(place * broadcast(geometry.inverse_interior), level.last_brick));
    const Vec3 inside = place - brick * broadcast(geometry.interior);
    const Vec3 per_texel = inverse_step * broadcast(level.inverse_scale);
    const Vec3 near = (splat(-kBrickOverlap) - inside) * per_texel;
    const Vec3 far = (broadcast(geometry.interior + kBrickOverlap) - inside) * per_texel;
    const Vec3 exits{greater(near.x, far.x), greater(near.y, far.y), greater(near.z, far.z)};
    samples_left = select(here, lesser(samples_left, least_of(exits)), samples_left);

    const FoundBrick entry =
        look_up_brick(table, here, Whole(brick.x).integer, Whole(brick.y).integer, Whole(brick.z).integer, i);
    const Mask found = here && entry.slot > -1;
    const Mask asks = here && !found && (Mask(level.comes_first) || missing_level < 0.0F);
    missing = select(asks, brick, missing);
    missing_level = select(asks, Float(float(i)), missing_level);
    searching = searching && !found;
    const Vec3 step = own.step * broadcast(level.scale);
    const Vec3 start = entry.slot_place() * broadcast(geometry.slot_size) + splat(geometry.apron) + inside;
    texels = {select(found, start - step * sample, texels.origin), select(found, step, texels.step)};
    span.stride = select(here, Float(level.stride), span.stride);
    span.number = select(found, to_float(entry.number), span.number);
    span.exits = select(found, exits + splat(sample), span.exits);
    span.gradient_weights = select(found, broadcast(level.gradient_weights), span.gradient_weights);

    const float finer_below = i == 0 ? -INFINITY : table.levels[i - 1].coarser_from;
    const Float room = lesser(level.coarser_from - pixel, select(approaches, pixel - finer_below, Float(INFINITY)));
    span.links_end = select(found && missing_level < 0.0F, sample + room * samples_per_pixel, span.links_end);
  }
  span.end = select(wanted, sample + floor(greater(0.0F, samples_left)) + 1.0F, span.end);

  const Mask found = wanted && !searching;
  const auto mark = [&](float number) {
    table.mark_used(number);
    return glm::vec4(0);
  };
  const auto ask = [&](float x, float y, float z, float level) {
    table.request(brick_key(glm::ivec3(x, y, z), int(level)));
    return glm::vec4(0);
  };
  per_lane(found, mark, span.number);
  if (any(missing_level >= 0.0F)) per_lane(missing_level >= 0.0F, ask, missing.x, missing.y, missing.z, missing_level);
  return found;
}

/// The same, and moves `next` on to the brick's first sample, or past a place that has no brick. A layer that is not
/// streamed is one brick.
VL_LANES void enter_brick(const MarchLayer& layer, Mask wanted, const BoxRay& own, Float phase, Float& next,
                          BoxRay& texels, BrickSpan& span) {
  Mask found = wanted;
  if (layer.bricks != nullptr) {
    found = enter_brick(*layer.bricks, wanted, own, next, texels, span);
  } else {
    span.end = select(wanted, Float(0x1p23F), span.end);
    span.stride = select(wanted, Float(layer.stride), span.stride);
  }
  span.end = select(wanted, on_stride(span.end, span.stride, phase), span.end);
  next = select(wanted, select(found, on_stride(next, span.stride, phase), span.end), next);
}

/// Takes the `wanted` lanes, which are at their span's end, through the face that they have passed. Returns those that
/// had no link, and must enter their next brick by the page table. Where a ray has passed two faces, the brick between
/// them has no sample.
VL_LANES Mask follow_link(const MarchLayer& layer, Mask wanted, BoxRay& texels, BrickSpan& span) {
  const Mask tries = wanted && span.end < span.links_end;
  if (!any(tries)) return wanted;
  const BrickTable& table = *layer.bricks;
  Vec3& exits = span.exits;
  const Float first = least_of(exits);
  const Mask along_x = exits.x == first;
  const Mask along_y = exits.y == first && !along_x;
  const auto of_axis = [&](const Vec3& parts) { return select(along_x, parts.x, select(along_y, parts.y, parts.z)); };
  const Float step = of_axis(texels.step);
  const BrickGeometry geometry = table.geometry;
  const Float next = first + quotient(of_axis(broadcast(geometry.interior)), abs(step));
  const auto take = [&](float number, float face) {
    const BrickLink link = table.link(number, face);
    if (link.number >= 0) table.mark_used(link.number);
    return glm::vec4(link.shift, link.number);
  };
  const Vec4 link =
      per_lane(tries, take, span.number, of_axis(broadcast({0, 2, 4})) + select(step > 0.0F, Float(1.0F), Float(0.0F)));
  const Mask follows = tries && link.w >= 0.0F;
  texels.origin = texels.origin + xyz(link);
  exits = {select(follows && along_x, next, exits.x), select(follows && along_y, next, exits.y),
           select(follows && !along_x && !along_y, next, exits.z)};
  const Float strides = Whole(limited(quotient(least_of(exits) - span.end, span.stride) + 1.0F, 0x1p22F)).value;
  span.end = select(follows, span.end + strides * span.stride, span.end);
  span.number = select(follows, link.w, span.number);
  return wanted && !follows;
}
