// The marcher. It skips to the next sample at which any layer can show, has each layer there classify a batch of
// samples, mixes their fragments and composites them.

/// For up to kCapacity layers. Without kGeneral, they must all be basic, as `is_basic` has it: the code for the rest is
/// left out, and with it the registers that it would take from a GPU's threads.
template <int kCapacity, bool kGeneral>
class Marcher {
 public:
  static constexpr bool kAllModes = kGeneral;

  /// It begins at the sample `from`.
  VL_LANES Marcher(const MarchScene& scene, const MarchQuality* qualities, const Ray& ray, Float from = 0.0F)
      : scene_(scene), qualities_(qualities), ray_(ray) {
    VL_UNROLL_BY(kUnrolled)
    for (int i = 0; i < kCapacity; ++i) {
      if (!has_layer(i)) break;
      const MarchLayer& layer = scene.layers[i];
      const LayerRay own = into_layer(scene, layer, ray);
      const float material = is_mip(layer) ? projection_floor(layer) : 0;
      // Until the first sample tells how deep the face is, it is that one sample.
      tracks_[i] = {own, greater(own.first, from), Mask(false), own.first + 1.0F, material, 0, 0.0F};
    }
  }

  /// Adds the samples before `end` that have not been taken yet.
  VL_LANES_CALL_ON_CPU void advance(Float end, Composite& composite) {
    while (true) {
      const Float start = skip_all(composite.open(), end);
      const Mask going = composite.open() && start < end;
      if (!any(going)) return;
      const Float stride = stride_from(start);
      const Float batch_end = lesser(start + float(kBatch) * stride, end);
      Fragments mixed;
      bool shows = false;
      VL_UNROLL
      for (Fragment& fragment : mixed) fragment = no_fragment();
      VL_UNROLL_BY(kUnrolled)
      for (int i = 0; i < kCapacity; ++i) {
        if (!has_layer(i)) break;
        Track& track = tracks_[i];
        const Mask active = kCapacity == 1 ? going : going && track.next < lesser(batch_end, track.own.end);
        if (!any(active)) continue;
        const Batch batch{scene_, scene_.layers[i], qualities_[i], ray_, active, start, stride,
                          lesser(track.own.end, end), composite.alpha, composite.stop};
        track.next = select(active, batch_end, track.next);
        track.skipped = track.skipped && !active;
        Fragments own;
        if (!classify(batch, track, own)) continue;
        VL_UNROLL
        for (int k = 0; k < kBatch; ++k) {
          if (i == 0) {
            mixed[k] = own[k];
          } else {
            mixed[k].mix_in(own[k], batch.layer.paint.blend);
          }
        }
        shows = true;
      }
      if (!shows) continue;
      VL_UNROLL
      for (int k = 0; k < kBatch; ++k) composite.add(mixed[k], start + float(k) * stride);
    }
  }

 private:
  /// Unrolled, a GPU keeps the tracks in registers.
  static constexpr int kUnrolled = kGeneral ? 1 : kCapacity;

  VL_LANES bool has_layer(int i) const { return i == 0 || i < scene_.layer_count; }
  static VL_LANES bool is_mip(const MarchLayer& layer) { return kGeneral && layer.mode == RenderMode::Mip; }
  static VL_LANES bool has_labels(const MarchLayer& layer) { return (kGeneral || kCapacity > 1) && layer.labelled(); }

  /// Moves each track to where it can show, and returns the first of those samples.
  VL_LANES Float skip_all(Mask open, Float end) {
    Float soonest = end;
    VL_UNROLL_BY(kUnrolled)
    for (int i = 0; i < kCapacity; ++i) {
      if (!has_layer(i)) break;
      const MarchLayer& layer = scene_.layers[i];
      const Bricks& bricks = layer.bricks;
      Track& track = tracks_[i];
      const Mask moving = kCapacity == 1 ? open : open && !track.skipped;
      if (any(moving)) {
        const Float before = track.next;
        if (is_mip(layer)) {
          const PeakMap map{bricks.peaks[0], palette_index(layer.paint, track.material)};
          track.next = skip(bricks.grid, map, track.own.texels, moving, before, track.own.end);
        } else {
          // A ray inside a material takes every sample, so as to see where it leaves.
          track.next = skip(bricks.grid, DistanceMap{bricks.distances}, track.own.texels,
                            moving && track.material == 0.0F, before, track.own.end);
        }
        track.face_end = select(track.next > before, Float(0.0F), track.face_end);
        track.skipped = track.skipped || moving;
      }
      soonest = select(track.next < track.own.end, lesser(soonest, track.next), soonest);
    }
    return soonest;
  }

  /// Steps are doubled where every layer that the batch would reach allows it.
  VL_LANES Float stride_from(Float start) const {
    Mask doubles(true);
    VL_UNROLL_BY(kUnrolled)
    for (int i = 0; i < kCapacity; ++i) {
      if (!has_layer(i)) break;
      const Track& track = tracks_[i];
      const Mask reached = kCapacity == 1 ? Mask(true) : track.next < lesser(start + float(2 * kBatch), track.own.end);
      doubles = doubles && (!reached || (Mask(qualities_[i].double_steps) && start >= track.face_end));
    }
    return select(doubles, Float(2.0F), Float(1.0F));
  }

  static VL_LANES bool classify(const Batch& batch, Track& track, Fragments& fragments) {
    if (is_mip(batch.layer)) return classify_maximum(batch, track, fragments);
    if (has_labels(batch.layer)) return classify_labels<kGeneral>(batch, track, fragments);
    if (kGeneral && batch.layer.mode == RenderMode::Iso) return classify_isosurface(batch, track, fragments);
    return classify_volume<kGeneral>(batch, track, fragments);
  }

  const MarchScene& scene_;
  const MarchQuality* qualities_;
  Ray ray_;
  Track tracks_[kCapacity];
};
