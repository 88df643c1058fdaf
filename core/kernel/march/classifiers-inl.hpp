// Classifiers turn a batch of a layer's samples into opacities: by its transfer function, by its labels, by the sides
// of its isosurface, or by its running maximum. Colour waits for shaders-inl.hpp, when it is known what can be seen.

constexpr int kBatch = 4;
constexpr int kNoGlow = -1;

/// The modes that a marcher's layers may have. It leaves out the code for the others.
enum class Modes { Dvr, Iso, Any };

template <Modes kModes>
VL_LANES bool has_mode(const MarchLayer& layer, RenderMode mode) {
  return mode == (kModes == Modes::Any ? layer.mode : (kModes == Modes::Dvr ? RenderMode::Dvr : RenderMode::Iso));
}

/// What a ray remembers of one layer between batches.
struct Track {
  LayerRay own;
  Float next;      // the first sample that has not been taken
  Face face;       // for labels, its cosine is that of the latest surface
  Float material;  // at the latest sample: the label, 1 inside an isosurface, or a MIP's largest level
  Int color;       // of that label or level
};

/// Where one layer's samples are in one batch.
struct Batch {
  Mask active;
  Float start;
  Float step;      // in samples: 1, or the stride of a coarse level
  Float doubling;  // 2 where a value stands for two steps, and otherwise 1
  Float end;       // of the layer, or of what is being drawn

  VL_LANES Float stride() const { return step * doubling; }
  VL_LANES Float sample(int i) const { return start + float(i) * stride(); }
  VL_LANES Mask holds(const Track& track, int i) const {
    return active && sample(i) >= track.own.first && sample(i) < end;
  }
};

/// What a classifier found.
struct Samples {
  Float alphas[kBatch];
  union {
    Int colors[kBatch];     // of a medium; or of a MIP where its maximum rises, and elsewhere kNoGlow
    Float labels[kBatch];   // whose surface a sample meets, or 0
    Float offsets[kBatch];  // of an isosurface from the sample, in steps: from -1 to 0
  };
};

VL_LANES Float total(const Float (&parts)[kBatch]) { return parts[0] + parts[1] + parts[2] + parts[3]; }

/// Looks a batch of levels up, as TransferTable::index does.
template <int kCount>
VL_LANES void look_up(const TransferTable& table, const Float (&levels)[kCount], Entry (&entries)[kCount]) {
  Float places[kCount];
  const TransferStretch& first = table.first_stretch;
  VL_UNROLL
  for (int i = 0; i < kCount; ++i) {
    places[i] = saturate_unit((levels[i] - first.low) * first.inverse_width) * first.entries + 0.5F;
  }
  VL_NO_UNROLL
  for (int later = 0; later < table.later_count; ++later) {
    const TransferStretch stretch = table.later_stretches[later];
    VL_UNROLL
    for (int i = 0; i < kCount; ++i) {
      places[i] = places[i] + saturate_unit((levels[i] - stretch.low) * stretch.inverse_width) * stretch.entries;
    }
  }
  VL_UNROLL
  for (int i = 0; i < kCount; ++i) entries[i] = load_entry(table.entries, Whole(places[i]).integer);
}

/// The share of its opacity that a sample keeps where the layer shows only boundaries.
VL_LANES Float boundary_share(const MarchLayer& layer, Mask wanted, const BoxRay& texels, Float sample) {
  if (!any(wanted)) return 0.0F;
  const Vec3 gradient = level_gradient<true>(layer, Normals::Filtered, wanted, sample_point(layer, texels, sample));
  return saturate_unit(root_of(dot(gradient, gradient)) * layer.boundary_scale);
}

/// Direct volume rendering of an image.
template <bool kAnyReading>
VL_LANES void classify_volume(const MarchLayer& layer, const Batch& batch, const Levels<kBatch>& found,
                              const Track& track, Samples& samples) {
  Entry entries[kBatch];
  look_up(layer.table, found.levels, entries);
  VL_NO_UNROLL
  for (int i = 0; kAnyReading && layer.boundary_scale > 0 && i < kBatch; ++i) {
    Entry entry = element(entries, i);
    entry.alpha =
        entry.alpha * boundary_share(layer, batch.active && entry.alpha > 0.0F, track.own.texels, batch.sample(i));
    set_element(entries, i, entry);
  }
  if (any(!(batch.holds(track, 0) && batch.sample(kBatch) <= batch.end && is_finite(total(found.levels))))) {
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      // Only half of a double step may be left before the end.
      const Float share = select(batch.sample(i + 1) > batch.end, Float(0.5F), Float(1.0F));
      entries[i].alpha =
          select(batch.holds(track, i) && is_finite(found.levels[i]), entries[i].alpha * share, Float(0.0F));
    }
  }
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    // Two steps of opacity a have the opacity a (2 - a).
    samples.alphas[i] = entries[i].alpha * (batch.doubling - (batch.doubling - 1.0F) * entries[i].alpha);
    samples.colors[i] = kAnyReading && layer.colored() ? found.colors[i] : entries[i].color;
  }
}

/// Turns a medium's opacities for one sample into those for the batch's step, which is a power of two.
VL_LANES void lengthen_steps(const Batch& batch, Samples& samples) {
  VL_NO_UNROLL
  for (Float left = batch.step; any(batch.active && left > 1.0F); left = left * 0.5F) {
    VL_UNROLL
    for (Float& alpha : samples.alphas) alpha = select(left > 1.0F, alpha * (2.0F - alpha), alpha);
  }
}

/// Labels are a medium; or, as isosurfaces, just the surfaces between them.
template <Modes kModes>
VL_LANES void classify_labels(const MarchLayer& layer, const Batch& batch, Track& track, Samples& samples) {
  const bool surfaces = has_mode<kModes>(layer, RenderMode::Iso);
  Float labels[kBatch];
  labels_along(layer, batch.active, track.own.texels, batch.start, batch.step, labels);
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Mask held = batch.holds(track, i);
    const Float label = select(held, select(is_finite(labels[i]), labels[i], Float(0.0F)), track.material);
    const Mask filled = !(label == 0.0F);
    Mask meets = !(label == track.material) && (filled || Mask(surfaces));
    if (surfaces) meets = meets && (batch.sample(i) > track.own.first || track.face.cosine >= 0.0F);
    samples.labels[i] = select(meets, select(filled, label, track.material), Float(0.0F));
    samples.alphas[i] = select(surfaces ? meets : held && filled, Float(layer.opacity), Float(0.0F));
    track.material = label;
  }
}

/// Takes the first of each lane's flags, and gives its sample. Lanes then work on their own next event together.
VL_LANES Mask take_first(const Batch& batch, Mask (&flags)[kBatch], Float& sample) {
  Mask taken(false);
  sample = batch.start;
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    sample = select(flags[i] && !taken, batch.sample(i), sample);
    const Mask later = flags[i] && taken;
    taken = taken || flags[i];
    flags[i] = later;
  }
  return taken;
}

/// A surface lies between two samples on different sides of the level. Where a ray starts inside the object, it is the
/// face on which the ray met the layer.
template <bool kAnyReading>
VL_LANES void classify_isosurface(const MarchLayer& layer, const Batch& batch, const Levels<kBatch>& found,
                                  Track& track, Samples& samples) {
  Mask crossings[kBatch];
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Float material = select(batch.holds(track, i), iso_material(layer, found.levels[i]), track.material);
    crossings[i] = !(material == track.material);
    track.material = material;
    samples.alphas[i] = samples.offsets[i] = 0.0F;
  }
  Mask open(true);
  Float sample = 0.0F;
  VL_NO_UNROLL
  for (Mask meets = take_first(batch, crossings, sample); any(meets);
       meets = take_first(batch, crossings, sample) && open) {
    const Mask first = sample == track.own.first;
    CrossingSearch search = search_before(sample);
    VL_NO_UNROLL
    for (int turn = 0; turn < CrossingSearch::kTurns; ++turn) {
      const auto hit =
          levels_along<1, kAnyReading>(layer, own_reading(layer), meets, track.own.texels,
                                       select(first, sample, sample + (search.guess - sample) * batch.step), 0.0F);
      search.learn(turn, hit.levels[0] - layer.level);
    }
    meets = meets && search.found() && (!first || track.face.cosine >= 0.0F);
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      const Mask here = meets && sample == batch.sample(i);
      samples.alphas[i] = select(here, Float(layer.opacity), samples.alphas[i]);
      samples.offsets[i] = select(here && !first, search.guess - sample, samples.offsets[i]);
    }
    if (layer.opacity == 1) open = open && !meets;
  }
}

/// Paint::palette_entry, as pack_color30 has it.
VL_LANES Int palette_color(const Paint& paint, Float level) {
  const Int index = palette_index(paint, level);
  const Int entry = load_word(paint.palette->colors, paint.inverted ? Int(kPaletteSize - 1) - index : index);
  const Int spread = (entry & 0xff) | ((entry & 0xff00) << 2) | ((entry & 0xff0000) << 4);
  return (spread << 2) | ((spread >> 6) & 0x300c03);  // a part's top two bits fill its lowest two
}

/// A MIP among layers of other modes has no opacity.
VL_LANES void classify_maximum(const MarchLayer& layer, const Batch& batch, const Levels<kBatch>& found, Track& track,
                               Samples& samples) {
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Mask rises = batch.holds(track, i) && exceeds(layer, found.levels[i], track.material);
    track.material = select(rises, found.levels[i], track.material);
    samples.alphas[i] = 0.0F;
    samples.colors[i] =
        select(rises, layer.colored() ? found.colors[i] : palette_color(layer.paint, found.levels[i]), Int(kNoGlow));
  }
  VL_NO_UNROLL
  for (int i = 0; layer.labelled() && i < kBatch; ++i) {
    const Mask rises = element(samples.colors, i) > kNoGlow;
    if (any(rises))
      set_element(samples.colors, i,
                  select(rises, label_colors(layer.paint, rises, element(found.levels, i)), Int(kNoGlow)));
  }
}

VL_LANES Mask glows(const Samples& samples) {
  return (samples.colors[0] & samples.colors[1] & samples.colors[2] & samples.colors[3]) > kNoGlow;
}

template <bool kAnyReading, Modes kModes>
VL_LANES void classify_levels(const MarchLayer& layer, const Batch& batch, Track& track, Samples& samples) {
  const Float middle = batch.start + 0.5F * (batch.doubling - 1.0F);
  const auto found = levels_along<kBatch, kAnyReading>(layer, own_reading(layer), batch.active, track.own.texels,
                                                       middle, batch.stride());
  if (has_mode<kModes>(layer, RenderMode::Mip)) {
    classify_maximum(layer, batch, found, track, samples);
  } else if (has_mode<kModes>(layer, RenderMode::Iso)) {
    classify_isosurface<kAnyReading>(layer, batch, found, track, samples);
  } else {
    classify_volume<kAnyReading>(layer, batch, found, track, samples);
  }
}
