// The marcher. It skips to the next sample at which any layer can show, and takes a batch of samples from there: each
// layer classifies them, their opacities are composited, and each layer shades what can be seen of its own.
//
// Among bricks, it does so for one stretch at a time, in which no layer changes its brick. The lanes go on to their
// next bricks together, which is far cheaper than each in its own time.

/// What a ray holds for each layer.
struct LayerState {
  Track track;
  Samples samples;  // of its latest batch
};

/// What it also holds among bricks, where a track ends with its brick. It is seldom needed, and so is kept apart.
struct BrickState {
  BrickSpan span;
  Float end;  // of the layer
};

/// The template's arguments only leave code out, and with it the registers that it would take from a GPU's threads.
/// Without kManyLayers, there is one layer, which is an image. Without kAnyReading, each sample is one clamped fetch.
/// Without kStreamed, all layers are whole textures.
template <bool kManyLayers, bool kAnyReading, Modes kModes, bool kStreamed = false>
class Marcher {
 public:
  static constexpr bool kAllModes = kModes == Modes::Any;
  static constexpr bool kUsesPerLayer = kManyLayers;

  /// It begins at the sample `from`.
  VL_LANES Marcher(const MarchScene& scene, const MarchQuality* qualities, const Ray& ray, Float from = 0.0F)
      : scene_(scene), qualities_(qualities), ray_(ray) {
    VL_NO_UNROLL
    for (int i = 0; i < layer_count(); ++i) {
      const MarchLayer& layer = scene.layers[i];
      const LayerRay own = into_layer(scene, layer, ray);
      const float material = is_mip(layer) ? projection_floor(layer) : 0;
      states_[i].track = {own, greater(own.first, from), entry_face(scene, layer, ray, own), material, 0};
      if constexpr (kStreamed) bricks_[i] = {no_brick(states_[i].track.next, kNoStride), own.end};
    }
  }

  /// Adds the samples before `end` that have not been taken yet.
  VL_LANES_CALL_ON_CPU void advance(Float end, Composite& composite) {
    if constexpr (!kStreamed) {
      march(end, composite);
    } else {
      while (any(goes_on(composite.open(), end))) {
        reached_ = streams() ? begin_stretch(goes_on(composite.open(), end), end) : end;
        march(kManyLayers ? reached_ : end, composite);
      }
    }
  }

  VL_LANES Float stride() const { return step_; }

 private:
  static constexpr bool kHasSurfaces = kModes != Modes::Dvr;
  static constexpr bool kHasMedia = kModes != Modes::Iso;

  /// One batch of all layers.
  struct Layers {
    Batch batch;
    unsigned showing;       // a bit for each layer
    Float alphas[kBatch];   // of all of them together
    Float offsets[kBatch];  // of the nearest

    VL_LANES bool shows(int i) const { return !kManyLayers || (showing >> i & 1) != 0; }
  };

  VL_LANES int layer_count() const { return kManyLayers ? scene_.layer_count : 1; }
  VL_LANES bool streams() const { return kStreamed && (!kHasOneMarcher || scene_.streamed); }
  static VL_LANES bool is_mip(const MarchLayer& layer) { return has_mode<kModes>(layer, RenderMode::Mip); }
  static VL_LANES bool has_labels(const MarchLayer& layer) { return kManyLayers && layer.labelled(); }

  VL_LANES Mask has_arrived(int i) const { return (arrived_ & Int(1 << i)) > 0; }
  VL_LANES void set_arrived(int i, Mask lanes, Mask arrived) {
    arrived_ = select(lanes, select(arrived, arrived_ | Int(1 << i), arrived_ & Int(~(1 << i))), arrived_);
  }

  VL_LANES void march(Float end, Composite& composite) {
    while (true) {
      Layers layers;
      const Mask going = skip_all(composite.open(), end, layers.batch);
      if (!any(going)) return;
      if (!any(layers.batch.active) || !classify(layers)) continue;
      Float transmittances[kBatch];
      absorb(layers, composite, transmittances);
      VL_NO_UNROLL
      for (int i = 0; i < layer_count(); ++i) {
        if (layers.shows(i)) composite.color = composite.color + shade(layers, i, transmittances);
      }
    }
  }

  VL_LANES Mask goes_on(Mask open, Float end) const {
    if constexpr (!kManyLayers) return open && states_[0].track.next < lesser(end, bricks_[0].end);
    return open && reached_ < end;
  }

  /// Takes each layer whose brick has ended on to its next. Returns where the layers must wait for each other.
  VL_LANES Float begin_stretch(Mask going, Float end) {
    Float step = kNoStride;
    VL_NO_UNROLL
    for (int i = 0; i < layer_count(); ++i) {
      BrickState brick = bricks_[i];  // a copy, so that all its loads are in flight at once
      Track& track = states_[i].track;
      const Float next = track.next;
      Mask changes = going && next >= brick.span.end;
      // A layer's batch may begin before its next sample, so it stays in its brick until the others have come as far.
      if (kManyLayers) changes = changes && next <= reached_ && next < brick.end;
      change_brick(i, changes, brick.span);
      bricks_[i] = brick;
      track.own.end = lesser(brick.end, brick.span.end);
      if (!kManyLayers) continue;
      end = select(track.next < brick.end, lesser(end, brick.span.end), end);
      step = select(track.next < brick.end, lesser(step, brick.span.stride), step);
    }
    step_ = kManyLayers ? select(going && step < kNoStride, step, step_) : bricks_[0].span.stride;
    return end;
  }

  VL_LANES void change_brick(int i, Mask lanes, BrickSpan& span) {
    const MarchLayer& layer = scene_.layers[i];
    Track& track = states_[i].track;
    lanes = follow_link(layer, lanes, track.own.texels, span);
    if (!any(lanes)) return;
    const Mask enters = lanes && span.stride == kNoStride;
    enter_brick(layer, lanes, texel_ray(scene_, layer, ray_), ray_.phase, track.next, track.own.texels, span);
    // The layer's face is as many steps deep as it was, from the first sample that is taken.
    const Float face_end = track.next + (track.face.end - track.own.first) * span.stride;
    track.face.end = select(enters && track.face.end > 0.0F, face_end, track.face.end);
    track.own.first = select(enters, track.next, track.own.first);
  }

  template <class Map>
  VL_LANES void skip_by(int i, const Map& map, Mask moving) {
    const MacrocellGrid& grid = scene_.layers[i].macrocells.grid;
    Track& track = states_[i].track;
    Float next = track.next;
    const Mask found = streams() ? skip<kLeapsPerTurn>(grid, map, track.own, StridedSamples{step_}, moving, next)
                                 : skip<kLeapsPerTurn>(grid, map, track.own, EverySample{}, moving, next);
    track.face.end = select(next > track.next, Float(0.0F), track.face.end);
    track.next = next;
    set_arrived(i, moving, found);
  }

  VL_LANES void skip_layer(int i, Mask open) {
    const MarchLayer& layer = scene_.layers[i];
    const Track& track = states_[i].track;
    const Mask unfinished = track.next < track.own.end;
    const Mask moving = open && !has_arrived(i) && unfinished;
    if (!any(moving)) return;
    if (is_mip(layer)) {
      skip_by(i, PeakMap{layer.macrocells.peaks[0], seen_index(layer.paint, track.material)}, moving);
    } else {
      skip_by(i, DistanceMap{layer.macrocells.distances}, moving);
    }
  }

  /// Moves each track towards where it can show, and starts a batch at the first of their samples. The batch is active
  /// where that sample is known to be worth taking. Returns the lanes that have samples left.
  VL_LANES Mask skip_all(Mask open, Float end, Batch& batch) {
    batch = {Mask(false), end, kStreamed ? step_ : Float(1.0F), 1.0F, end};
    Float single_steps_from = INFINITY;
    VL_NO_UNROLL
    for (int i = 0; i < layer_count(); ++i) {
      skip_layer(i, open);
      const Track& track = states_[i].track;
      const Float next = select(track.next < track.own.end, track.next, Float(INFINITY));
      const Mask leads = next < batch.start;
      const Mask arrived = has_arrived(i);
      batch.active = (leads && arrived) || (!leads && batch.active);
      batch.start = lesser(batch.start, next);
      const Mask past_face = next >= track.face.end;
      const Mask doubles = Mask(qualities_[i].double_steps) && past_face;
      single_steps_from = select(doubles, single_steps_from, lesser(single_steps_from, next));
    }
    batch.active = batch.active && open;
    const Mask doubles = batch.start + float(2 * kBatch) <= single_steps_from && batch.step == 1.0F;
    if (kHasMedia) batch.doubling = select(doubles, Float(2.0F), Float(1.0F));
    return open && batch.start < end;
  }

  /// The batch as one layer sees it.
  static VL_LANES Batch own_batch(const Batch& batch, const Track& track, Mask active) {
    return {active, batch.start, batch.step, batch.doubling, lesser(track.own.end, batch.end)};
  }

  VL_LANES Float offset(int i, int sample) const {
    const MarchLayer& layer = scene_.layers[i];
    return has_mode<kModes>(layer, RenderMode::Iso) && !has_labels(layer) ? states_[i].samples.offsets[sample]
                                                                          : Float(0.0F);
  }

  /// Has each layer that can show in the batch classify it. Returns whether any does show.
  VL_LANES bool classify(Layers& layers) {
    const Batch& batch = layers.batch;
    layers.showing = 0;
    VL_UNROLL
    for (int k = 0; k < kBatch; ++k) layers.alphas[k] = layers.offsets[k] = 0.0F;
    Float batch_end = lesser(batch.sample(kBatch), batch.end);
    if (kStreamed && !kManyLayers) batch_end = lesser(batch_end, states_[0].track.own.end);
    VL_NO_UNROLL
    for (int i = 0; i < layer_count(); ++i) {
      const MarchLayer& layer = scene_.layers[i];
      Track& track = states_[i].track;
      const Mask within_batch = track.next < lesser(batch_end, track.own.end);
      const Mask active = kManyLayers ? batch.active && within_batch : batch.active;
      if (kManyLayers && !any(active)) continue;
      track.next = select(active, batch_end, track.next);
      Samples samples{};
      if (has_labels(layer) && !is_mip(layer)) {
        classify_labels<kModes>(layer, own_batch(batch, track, active), track, samples);
      } else {
        classify_levels<kAnyReading, kModes>(layer, own_batch(batch, track, active), track, samples);
      }
      if (streams() && has_mode<kModes>(layer, RenderMode::Dvr)) lengthen_steps(batch, samples);
      states_[i].samples = samples;
      // A ray does not skip while it is in a medium, where that would seldom pay, or within a surface, whose far side
      // it must see.
      const Mask enclosed = kHasSurfaces && !is_mip(layer) ? !(track.material == 0.0F) : Mask(false);
      set_arrived(i, active, enclosed || samples.alphas[kBatch - 1] > 0.0F);
      if (!any(is_mip(layer) ? glows(samples) : total(samples.alphas) > 0.0F)) {
        track.face.end = select(active, Float(0.0F), track.face.end);
        continue;
      }
      layers.showing |= 1 << i;
      VL_UNROLL
      for (int k = 0; k < kBatch; ++k) {
        layers.alphas[k] =
            kManyLayers ? mixed_alpha(layers.alphas[k], samples.alphas[k], layer.paint.blend) : samples.alphas[k];
        if (kHasSurfaces) layers.offsets[k] = lesser(layers.offsets[k], offset(i, k));
      }
    }
    return layers.showing != 0;
  }

  /// Few batches reach the composite's mark or its stop, and the others need not look for them.
  static VL_LANES void absorb(const Layers& layers, Composite& composite, Float (&transmittances)[kBatch]) {
    Float transmittance = 1.0F - composite.alpha;
    VL_UNROLL
    for (int k = 0; k < kBatch; ++k) {
      transmittances[k] = transmittance;
      transmittance = transmittance - layers.alphas[k] * transmittance;
    }
    const Mask going = layers.batch.active;
    if (any(going &&
            1.0F - transmittance >= select(composite.alpha < composite.mark, composite.mark, composite.stop))) {
      VL_UNROLL
      for (int k = 0; k < kBatch; ++k) {
        transmittances[k] =
            composite.absorb(layers.alphas[k], layers.batch.sample(k) + layers.offsets[k] * layers.batch.step);
      }
    } else {
      composite.alpha = select(going, 1.0F - transmittance, composite.alpha);
    }
  }

  VL_LANES Vec3 shade(const Layers& layers, int i, const Float (&transmittances)[kBatch]) {
    const MarchLayer& layer = scene_.layers[i];
    Shading shading{layer, scene_.light, scene_.key, qualities_[i], ray_.direction, splat(1.0F)};
    if constexpr (kStreamed) shading.gradient_weights = bricks_[i].span.gradient_weights;
    VL_UNROLL
    for (int k = 0; k < kBatch; ++k) shading.visibilities[k] = transmittances[k];
    // Only a surface can lie before the sample of a later layer.
    VL_NO_UNROLL
    for (int other = kHasSurfaces ? 0 : i + 1; kManyLayers && other < layer_count(); ++other) {
      if (!layers.shows(other) || !may_cover(scene_, other, i)) continue;
      VL_UNROLL
      for (int k = 0; k < kBatch; ++k) {
        const Mask covered = covers(other, offset(other, k), i, offset(i, k));
        shading.visibilities[k] =
            shading.visibilities[k] * (1.0F - select(covered, states_[other].samples.alphas[k], Float(0.0F)));
      }
    }
    Track& track = states_[i].track;
    const Samples& samples = states_[i].samples;
    const Batch batch = own_batch(layers.batch, track, layers.batch.active);
    if (is_mip(layer)) return shade_maximum(shading, track, samples);
    if (has_labels(layer)) return shade_labels(shading, batch, track, samples);
    return shade_levels<kAnyReading, kModes>(shading, batch, track, samples);
  }

  const MarchScene& scene_;
  const MarchQuality* qualities_;
  Ray ray_;
  Float reached_ = 0.0F;  // no layer has a sample left before it
  Float step_ = 1.0F;     // of the latest stretch
  Int arrived_ = 0;       // a bit for each layer whose next sample is known to be worth taking
  std::conditional_t<kManyLayers, PerLayer<LayerState>, LayerState[1]> states_{};
  BrickState bricks_[kManyLayers && kStreamed ? kMaxLayers : 1];
};
