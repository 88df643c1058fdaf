// Shaders give the colour that a layer's samples add to a pixel. Normals are most of their cost, so they take none for
// a sample that cannot be seen, and few for samples that weigh little.

/// What a shader needs besides the samples.
struct Shading {
  const MarchLayer& layer;
  const Light& light;
  const KeyLight& key;
  MarchQuality quality;
  Vec3 direction;
  Vec3 gradient_weights;       // 1, but for a level whose voxels have another shape than the volume's
  Float visibilities[kBatch];  // the share of each sample's light that reaches the eye
};

/// Lights samples of these weights alike.
VL_LANES Vec3 lit_run(const Light& light, const Int (&colors)[kBatch], const Float (&weights)[kBatch], Float cosine) {
  Vec3 sum = raw_color30(colors[0]) * weights[0];
  VL_UNROLL
  for (int i = 1; i < kBatch; ++i) sum = sum + raw_color30(colors[i]) * weights[i];
  return lit(light, sum * color30_scale(), cosine, total(weights));
}

/// Moves the weights of the samples that lie on the layer's face to `on_face`.
VL_LANES void split_at_face(const MarchLayer& layer, const Batch& batch, Track& track, const Samples& samples,
                            Float (&weights)[kBatch], Float (&on_face)[kBatch]) {
  Face& face = track.face;
  Float first_alpha = 0.0F;
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i)
    first_alpha = select(batch.sample(i) == track.own.first, samples.alphas[i], first_alpha);
  const Float end = layer.mode == RenderMode::Iso ? track.own.first + 0.5F
                                                  : face.solid_end(layer, track.own.first, first_alpha, batch.step);
  face.end = select(batch.start < face.end, end, face.end);
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    face.end = select(batch.holds(track, i) && samples.alphas[i] == 0.0F, Float(0.0F), face.end);
    on_face[i] = select(batch.sample(i) < face.end, weights[i], Float(0.0F));
    weights[i] = weights[i] - on_face[i];
  }
}

/// The isosurface of a layer of colours has the colour at each place where it is met.
VL_LANES void color_surfaces(const MarchLayer& layer, const Batch& batch, const Track& track, const Samples& samples,
                             Int (&colors)[kBatch]) {
  VL_NO_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Vec3 hit = sample_point(layer, track.own.texels, batch.sample(i) + element(samples.offsets, i) * batch.step);
    const Mask meets = element(samples.alphas, i) > 0.0F;
    if (any(meets))
      set_element(colors, i, channel_color(layer.paint, shown_at(layer, own_reading(layer), meets, hit).channels));
  }
}

/// A run of samples shares the normal at its centre of weight. In a medium, it ends once it weighs more in the pixel
/// than the quality allows, so that what stands out in a picture has its own normal. Each isosurface is a run alone.
template <bool kAnyReading, Modes kModes>
VL_LANES Vec3 shade_levels(const Shading& shading, const Batch& batch, Track& track, const Samples& samples) {
  const MarchLayer& layer = shading.layer;
  const bool surfaces = has_mode<kModes>(layer, RenderMode::Iso);
  Float weights[kBatch];
  Int colors[kBatch];
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    weights[i] = samples.alphas[i] * shading.visibilities[i];
    colors[i] = surfaces ? Int(layer.surface_color) : samples.colors[i];
  }
  if (kAnyReading && surfaces && layer.colored()) color_surfaces(layer, batch, track, samples, colors);
  if (shading.quality.normals == Normals::None) return lit_run(shading.light, colors, weights, 0.0F);
  Vec3 color = splat(0.0F);
  Float run[kBatch];
  if (any(batch.active && batch.start < track.face.end)) {
    split_at_face(layer, batch, track, samples, weights, run);
    color = lit_run(shading.light, colors, run, track.face.cosine);
  }
  VL_NO_UNROLL
  while (any(total(weights) > 0.0F)) {
    Float weight = 0.0F;
    Float moment = 0.0F;
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      run[i] = i == 0 ? weights[i] : select(weight > shading.quality.run_weight, Float(0.0F), weights[i]);
      weights[i] = i == 0 ? Float(0.0F) : weights[i] - run[i];
      weight = weight + run[i];
      moment = moment + run[i] * (surfaces ? samples.offsets[i] + float(i) : Float(float(i)));
    }
    const Float center = batch.start + batch.stride() * (quotient(moment, weight + 1e-30F) + 0.5F) - 0.5F * batch.step;
    const Vec3 gradient = level_gradient<kAnyReading>(
        layer, shading.quality.normals, weight > 0.0F,
        kAnyReading ? sample_point(layer, track.own.texels, center) : track.own.texels.at(center));
    color =
        color + lit_run(shading.light, colors, run,
                        light_cosine(shading.key, layer.box, gradient * shading.gradient_weights, shading.direction));
  }
  return color;
}

/// A label is lit throughout by the surface through which the ray came into it.
VL_LANES Vec3 shade_labels(const Shading& shading, const Batch& batch, Track& track, const Samples& samples) {
  const MarchLayer& layer = shading.layer;
  Mask surfaces[kBatch];
  Float weights[kBatch];
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    weights[i] = samples.alphas[i] * shading.visibilities[i];
    surfaces[i] = !(samples.labels[i] == 0.0F) && weights[i] > 0.0F;
  }
  Vec3 color = splat(0.0F);
  VL_NO_UNROLL
  while (true) {
    // What lies before the next surface still has the last one's colour.
    Float sample = 0.0F;
    const Mask meets = take_first(batch, surfaces, sample);
    Float before = 0.0F;
    Float label = 0.0F;
    VL_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      const Mask ahead = meets && batch.sample(i) >= sample;
      before = before + select(ahead, Float(0.0F), weights[i]);
      weights[i] = select(ahead, weights[i], Float(0.0F));
      label = select(batch.sample(i) == sample, samples.labels[i], label);
    }
    color = color + lit(shading.light, unpack_color30(track.color) * before, track.face.cosine, before);
    if (!any(meets)) return color;
    const Mask curved = meets && !(sample == track.own.first && track.face.cosine >= 0.0F);
    if (shading.quality.normals != Normals::None && any(curved)) {
      const Vec3 gradient =
          label_gradient(layer, label, curved, track.own.texels.at(sample)) * shading.gradient_weights;
      track.face.cosine =
          select(curved, label_light_cosine(shading.key, layer, gradient, shading.direction), track.face.cosine);
    }
    track.color = select(meets, label_colors(layer.paint, meets, label), track.color);
  }
}

/// A MIP among layers of other modes glows wherever its running maximum rises, and is hidden by what is before that
/// place. With nothing before it, the rises add up to the colour of the maximum.
VL_LANES Vec3 shade_maximum(const Shading& shading, Track& track, const Samples& samples) {
  Vec3 color = splat(0.0F);
  VL_UNROLL
  for (int i = 0; i < kBatch; ++i) {
    const Int before = track.color;
    track.color = select(samples.colors[i] > kNoGlow, samples.colors[i], before);
    color = color + (raw_color30(track.color) - raw_color30(before)) * shading.visibilities[i];
  }
  return color * color30_scale() * shading.layer.opacity;
}
