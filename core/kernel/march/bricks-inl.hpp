// How rays find the bricks of a streamed layer. A ray is aimed anew at each brick's slot, so that within a brick the
// marcher reads the atlas as it would a whole texture, at no cost for each sample.

/// What a ray knows of the brick that it is in.
struct BrickSpan {
  Float end;     // the first sample past it
  Float stride;  // from one of its samples to the next; infinite before the first brick
};

/// No product overflows.
VL_LANES Int brick_hash(Int x, Int y, Int z, int level) {
  const Int sum = (x & 1023) * 0x4f1bb + (y & 1023) * 0x6a09f + (z & 1023) * 0x3b675 + level * 0x2545f;
  return sum ^ (sum >> 13);
}

VL_LANES Mask is_zero(Int word) { return !(word > 0) && word > -1; }

/// BrickEntry::slot, or -1 for a brick that is not in the atlas.
VL_LANES Int find_slot(const BrickTable& table, Mask wanted, Int x, Int y, Int z, int level) {
  const Int low = x | (y << 20);
  const Int high = (y >> 12) | (z << 8) | Int(level << 28);
  const auto* words = reinterpret_cast<const std::uint32_t*>(table.entries);
  Int slot = -1;
  VL_NO_UNROLL
  for (Int place = brick_hash(x, y, z, level); any(wanted); place = place + 1) {
    const Int first = (place & table.entry_mask) << 2;
    const Int entry_high = load_word(words, first + 1);
    const Mask found = wanted && is_zero((load_word(words, first) ^ low) | (entry_high ^ high));
    slot = select(found, load_word(words, first + 2), slot);
    wanted = wanted && !found && !is_zero(entry_high ^ -1);
  }
  return slot;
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
                          BrickSpan& span) {
  constexpr float kOverlap = 0.01F;  // so that a ray along a brick's face does not leave it at every sample
  const Vec3 p = within(own.at(sample) - splat(table.inset), table.size - 2 * table.inset) + splat(table.inset);
  const Vec3 from_eye = (p - broadcast(table.eye)) * broadcast(table.spacing);
  const Float square = dot(from_eye, from_eye) + 1e-6F;
  const Float pixel = greater(table.least_pixel, square * inverse_root(square) * table.pixel_per_distance);
  const Vec3 inverse_step = own.inverse_step();
  Float samples_left = 0x1p22F;
  Mask searching = wanted;
  Vec3 missing = splat(0.0F);
  Float missing_level = -1.0F;
  Vec3 used = splat(0.0F);
  VL_NO_UNROLL
  for (int i = 0; i < table.level_count && any(searching); ++i) {
    const BrickLevel& level = table.levels[i];
    const Mask here = searching && !(pixel > level.coarser_from);
    if (!any(here)) continue;
    const Vec3 place = p * broadcast(level.scale) + broadcast(level.offset);
    const Vec3 brick = floor_of(within(place * broadcast(table.inverse_interior), level.last_brick));
    const Vec3 inside = place - brick * broadcast(table.interior);
    const Vec3 per_texel = inverse_step * broadcast(level.inverse_scale);
    const Vec3 near = (splat(-kOverlap) - inside) * per_texel;
    const Vec3 far = (broadcast(table.interior + kOverlap) - inside) * per_texel;
    const Float exit = least_of({greater(near.x, far.x), greater(near.y, far.y), greater(near.z, far.z)});
    samples_left = select(here, lesser(samples_left, exit), samples_left);

    const Int slot = find_slot(table, here, Whole(brick.x).integer, Whole(brick.y).integer, Whole(brick.z).integer, i);
    const Mask found = here && slot > -1;
    const Mask asks = here && !found && (Mask(level.comes_first) || missing_level < 0.0F);
    missing = select(asks, brick, missing);
    missing_level = select(asks, Float(float(i)), missing_level);
    searching = searching && !found;
    used = select(found, Vec3{to_float(slot & 255), to_float((slot >> 8) & 255), to_float(slot >> 16)}, used);
    const Vec3 step = own.step * broadcast(level.scale);
    const Vec3 start = used * broadcast(table.slot_size) + splat(table.apron) + inside;
    texels = {select(found, start - step * sample, texels.origin), select(found, step, texels.step)};
    span.stride = select(here, Float(level.stride), span.stride);
  }
  span.end = select(wanted, sample + floor(greater(0.0F, samples_left)) + 1.0F, span.end);

  const Mask found = wanted && !searching;
  const auto mark = [&](float x, float y, float z) {
    table.mark_used(glm::ivec3(x, y, z));
    return glm::vec4(0);
  };
  const auto ask = [&](float x, float y, float z, float level) {
    table.request(brick_key(glm::ivec3(x, y, z), int(level)));
    return glm::vec4(0);
  };
  per_lane(found, mark, used.x, used.y, used.z);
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
    span = {select(wanted, Float(0x1p23F), span.end), select(wanted, Float(layer.stride), span.stride)};
  }
  span.end = select(wanted, on_stride(span.end, span.stride, phase), span.end);
  next = select(wanted, select(found, on_stride(next, span.stride, phase), span.end), next);
}

/// What turns a gradient along the atlas's axes into a multiple of that along the volume's.
VL_LANES Vec3 gradient_weights(const BoxRay& own, const BoxRay& texels) {
  const Vec3 scale = texels.step * own.inverse_step();
  return scale * inverse(greatest_of(scale));
}
