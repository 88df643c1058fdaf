// Classifiers turn a layer's values into fragments, a batch of samples at a time: by its transfer function, by its
// materials (labels, or the sides of an isosurface), or by its running maximum.

constexpr int kBatch = 4;

/// What a ray remembers of one layer between batches.
struct Track {
  LayerRay own;
  Float next;       // the first sample that has not been taken
  Mask skipped;     // `next` is known to be worth taking
  Float face_end;   // the samples before it lie on the layer's flat face
  Float material;   // at the latest sample: the stored label, 1 inside an isosurface, or a MIP's largest value
  Int color;        // of that label or value
  Float cosine;     // of that label's surface
};

/// One layer's samples in one batch.
struct Batch {
  const MarchScene& scene;
  const MarchLayer& layer;
  MarchQuality quality;
  const Ray& ray;
  Mask active;
  Float start;
  Float stride;  // 1 or 2
  Float end;     // of the layer, or of what is being drawn
  Float alpha;   // of the ray before the batch
  Float stop;

  VL_LANES Float sample(int i) const { return start + float(i) * stride; }
  VL_LANES Mask holds(const Track& track, int i) const {
    return active && sample(i) >= track.own.first && sample(i) < end;
  }
};

using Fragments = Fragment[kBatch];

/// Looks a batch of levels up, as TransferTable::index does.
VL_LANES void look_up(const TransferTable& table, const Float (&levels)[kBatch], Entry (&entries)[kBatch]) {
  Float places[kBatch];
  const TransferStretch& first = table.first_stretch;
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    places[i] = saturate_unit((levels[i] - first.low) * first.inverse_width) * first.entries + 0.5F;
  }
  VL_NO_UNROLL
  for (int later = 0; later < table.later_count; ++later) {
    const TransferStretch stretch = table.later_stretches[later];
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      places[i] = places[i] + saturate_unit((levels[i] - stretch.low) * stretch.inverse_width) * stretch.entries;
    }
  }
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) entries[i] = load_entry(table.entries, Whole(places[i]).integer);
}

/// Gives the samples that lie on the layer's face its cosine, and takes them out of `weights`.
VL_LANES void light_face(const Batch& batch, Track& track, const Entry (&entries)[kBatch], Float (&weights)[kBatch],
                         Float (&cosines)[kBatch]) {
  const Float cosine = face_cosine(batch.layer, batch.ray, track.own);
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Float sample = batch.sample(i);
    const Mask held = batch.holds(track, i);
    const Float length = face_length(batch.scene, batch.layer, starts_on_cut(batch.ray, track.own), entries[i].alpha);
    track.face_end = select(held && sample == track.own.first, sample + length, track.face_end);
    track.face_end = select(held && (entries[i].alpha == 0.0F || cosine < 0.0F), Float(0.0F), track.face_end);
    const Mask on_face = held && sample < track.face_end;
    cosines[i] = select(on_face, cosine, cosines[i]);
    weights[i] = select(on_face, Float(0.0F), weights[i]);
  }
}

/// Gives each sample that has a weight in the pixel a cosine. A run of samples shares the normal at its centre of weight,
/// and ends once it weighs more than the quality allows, so that what stands out in a picture has its own normal.
template <bool kGeneral>
VL_LANES void light_runs(const Batch& batch, const Track& track, Float (&weights)[kBatch], Float (&cosines)[kBatch]) {
  VL_NO_UNROLL
  while (true) {
    Mask in_run[kBatch];
    Float total = 0.0F;
    Float moment = 0.0F;
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      in_run[i] = weights[i] > 0.0F && total <= batch.quality.run_weight;
      const Float weight = select(in_run[i], weights[i], Float(0.0F));
      total = total + weight;
      moment = moment + float(i) * weight;
      weights[i] = weights[i] - weight;
    }
    if (!any(total > 0.0F)) return;
    const Float center = batch.start + batch.stride * (quotient(moment, greater(total, 1e-30F)) + 0.5F) - 0.5F;
    const Vec3 gradient =
        level_gradient<kGeneral>(batch.layer, batch.quality.normals, total > 0.0F, track.own.texels.at(center));
    const Float cosine = facing_cosine(batch.layer.box, gradient, batch.ray.direction);
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) cosines[i] = select(in_run[i], cosine, cosines[i]);
    if (!any(weights[1] + weights[2] + weights[3] > 0.0F)) return;
  }
}

/// Direct volume rendering of an image. Like the other classifiers, it returns false where it gives no fragments.
template <bool kGeneral>
VL_LANES bool classify_volume(const Batch& batch, Track& track, Fragments& fragments) {
  const MarchLayer& layer = batch.layer;
  const Levels<kBatch> found = levels_along<kBatch, kGeneral>(layer, own_reading(layer), batch.active, track.own.texels,
                                                              batch.start + 0.5F * (batch.stride - 1.0F), batch.stride);
  Entry entries[kBatch];
  look_up(layer.table, found.levels, entries);
  Float weights[kBatch];
  Float cosines[kBatch];
  Float alpha = batch.alpha;
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Mask counts = batch.holds(track, i) && is_finite(found.levels[i]) && alpha < batch.stop;
    const Float once = select(counts, entries[i].alpha, Float(0.0F));
    entries[i].alpha = select(batch.stride == 2.0F && batch.sample(i) + 1.0F < batch.end, once * (2.0F - once), once);
    weights[i] = entries[i].alpha * (1.0F - alpha);
    alpha = alpha + weights[i];
    cosines[i] = 0.0F;
  }
  if (batch.quality.normals != Normals::None) {
    if (any(batch.active && batch.start < track.face_end)) light_face(batch, track, entries, weights, cosines);
    light_runs<kGeneral>(batch, track, weights, cosines);
  }
  if (!any(alpha > batch.alpha)) return false;
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Vec3 color = unpack_color30(kGeneral && layer.colored() ? found.colors[i] : entries[i].color);
    fragments[i] = medium(lit(batch.scene.light, color, cosines[i]), entries[i].alpha);
  }
  return true;
}

/// Labels are a medium that is lit by the surface through which the ray came in; or, as isosurfaces, just the surfaces.
template <bool kGeneral>
VL_LANES bool classify_labels(const Batch& batch, Track& track, Fragments& fragments) {
  const MarchLayer& layer = batch.layer;
  const bool surfaces = kGeneral && layer.mode == RenderMode::Iso;
  const float empty = -layer.field.intercept / layer.field.slope;
  Float alpha = batch.alpha;
  VL_UNROLL
  for (Fragment& fragment : fragments) fragment = no_fragment();
  VL_NO_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Mask held = batch.holds(track, i) && alpha < batch.stop;
    if (!any(held)) continue;
    const Vec3 p = track.own.texels.at(batch.sample(i));
    const Float stored = stored_label(layer, held, p);
    // Less the stored value of label 0, so that a material of 0 is empty in every kind of layer.
    const Float material = select(held, select(is_finite(stored), stored - empty, Float(0.0F)), track.material);
    const Mask filled = !(material == 0.0F);
    Mask meets = !(material == track.material) && (filled || Mask(surfaces));
    if (any(meets)) {
      const Float met = select(filled, material, track.material) + empty;
      const Mask first = batch.sample(i) == track.own.first;
      Float cosine = -1.0F;
      if (any(meets && first)) cosine = select(first, face_cosine(layer, batch.ray, track.own), cosine);
      if (surfaces) meets = meets && (!first || cosine >= 0.0F);
      if (batch.quality.normals != Normals::None && any(meets && cosine < 0.0F)) {
        cosine = select(cosine < 0.0F, label_facing_cosine(layer, label_gradient(layer, met, p), batch.ray.direction),
                        cosine);
      }
      track.cosine = select(meets, greater(cosine, 0.0F), track.cosine);
      track.color = select(meets, label_colors(meets, met * layer.field.slope + layer.field.intercept), track.color);
    }
    track.material = material;
    const Float own = select(surfaces ? meets : held && filled, Float(layer.opacity), Float(0.0F));
    if (!any(own > 0.0F)) continue;
    set_element(fragments, i, medium(lit(batch.scene.light, unpack_color30(track.color), track.cosine), own));
    alpha = mix(alpha, 1.0F, own);
  }
  return any(alpha > batch.alpha);
}

/// A surface lies between two samples on different sides of the level. Where a ray starts inside the object, it is the
/// face on which the ray met the layer.
VL_LANES bool classify_isosurface(const Batch& batch, Track& track, Fragments& fragments) {
  const MarchLayer& layer = batch.layer;
  const Reading reading = own_reading(layer);
  const BoxRay& texels = track.own.texels;
  const Levels<kBatch> found = levels_along<kBatch, true>(layer, reading, batch.active, texels, batch.start, 1.0F);
  Mask crosses[kBatch];
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Float material = select(batch.holds(track, i), iso_material(layer, found.levels[i]), track.material);
    crosses[i] = !(material == track.material);
    track.material = material;
    fragments[i] = no_fragment();
  }
  Float alpha = batch.alpha;
  // Each lane takes its own next crossing, so that they all search at once.
  VL_NO_UNROLL
  while (true) {
    Mask meets(false);
    Float sample = batch.start;
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      sample = select(crosses[i] && !meets, batch.sample(i), sample);
      const Mask later = crosses[i] && meets;
      meets = meets || crosses[i];
      crosses[i] = later;
    }
    meets = meets && alpha < batch.stop;
    if (!any(meets)) return any(alpha > batch.alpha);
    const Mask first = sample == track.own.first;
    CrossingSearch search = search_before(sample);
    Shown shown{};
    VL_NO_UNROLL
    for (int turn = 0; turn < CrossingSearch::kTurns; ++turn) {
      shown = shown_at(layer, reading, meets, texels.at(select(first, sample, search.guess)));
      search.learn(turn, shown.level - layer.level);
    }
    const Float hit = select(first, sample, search.guess);
    Float cosine = 0.0F;
    if (batch.quality.normals != Normals::None) {
      const Vec3 gradient = level_gradient<true>(layer, Normals::Filtered, meets, texels.at(hit));
      cosine = facing_cosine(layer.box, gradient, batch.ray.direction);
    }
    if (any(meets && first)) cosine = select(first, face_cosine(layer, batch.ray, track.own), cosine);
    meets = meets && search.found() && cosine >= 0.0F;
    const Int color = layer.colored() ? channel_color(layer.paint, shown.channels) : Int(layer.surface_color);
    const Vec3 surface = lit(batch.scene.light, unpack_color30(color), cosine) * layer.opacity;
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      const Mask here = meets && sample == batch.sample(i);
      Fragment& fragment = fragments[i];
      fragment = {select(here, surface, fragment.color), select(here, Float(layer.opacity), fragment.alpha),
                  select(here, hit - sample, fragment.offset)};
    }
    alpha = select(meets, mix(alpha, 1.0F, layer.opacity), alpha);
  }
}

/// A MIP among layers of other modes.
VL_LANES bool classify_maximum(const Batch& batch, Track& track, Fragments& fragments) {
  const MarchLayer& layer = batch.layer;
  const Levels<kBatch> found =
      levels_along<kBatch, true>(layer, own_reading(layer), batch.active, track.own.texels, batch.start, 1.0F);
  RunningMaximum maximum{track.material, track.color};
  bool rose = false;
  VL_UNROLL
  for (Fragment& fragment : fragments) fragment = no_fragment();
  VL_NO_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Float level = element(found.levels, i);
    const Mask rises = batch.holds(track, i) && is_finite(level) && level > maximum.largest;
    if (!any(rises)) continue;
    const Int color = layer.colored() ? element(found.colors, i) : painted(layer, rises, level);
    set_element(fragments, i, maximum.rise(layer, rises, level, color));
    rose = true;
  }
  track.material = maximum.largest;
  track.color = maximum.color;
  return rose;
}
