// Maximum intensity projection. Its samples need no order, so layers do not take turns. The higher the level that a ray
// has seen, the more it can skip.

/// A ray's way through the samples of one layer. Its lanes go on to their next bricks together.
template <bool kStreamed>
struct Walk {
  const MarchLayer& layer;
  const LayerRay& whole;
  LayerRay own{whole.texels, whole.first, streams() ? whole.first : whole.end};  // its part in one brick
  Float next = own.first;
  BrickSpan span = no_brick(own.first, 1.0F);

  VL_LANES bool streams() const { return kStreamed && layer.bricks != nullptr; }
  VL_LANES Float stride() const { return kStreamed ? span.stride : Float(1.0F); }
  /// How many samples from `next` on lie in `own`.
  VL_LANES Float samples_left() const { return streams() ? quotient(own.end - next, span.stride) : own.end - next; }

  /// Whether any lane has samples left.
  VL_LANES bool goes_on() {
    while (!any(next < own.end)) {
      const Mask changes = next < whole.end;
      if (!streams() || !any(changes)) return false;
      const Mask lost = follow_link(layer, changes, own.texels, span);
      if (any(lost)) enter_brick(layer, lost, whole.texels, 0.0F, next, own.texels, span);
      own.end = lesser(whole.end, span.end);
    }
    return true;
  }

  /// Returns the lanes whose next sample can show.
  template <class Map>
  VL_LANES Mask skip_by(const Map& map) {
    const MacrocellGrid& grid = layer.macrocells.grid;
    if (!streams()) return skip<kProjectionLeaps>(grid, map, own, EverySample{}, next < own.end, next);
    return skip<kProjectionLeaps>(grid, map, own, StridedSamples{span.stride}, next < own.end, next);
  }

  VL_LANES void move_on(Mask lanes, int samples) {
    const Float after = next + float(samples) * stride();
    next = select(lanes, kStreamed ? lesser(after, own.end) : after, next);
  }
};

/// Without kAnyReading, each sample is one clamped fetch. Without kStreamed, all layers are whole textures.
template <bool kAnyReading, bool kStreamed = false>
class Projector {
 public:
  /// A layer's largest level, or its largest red, green and blue. Layers are asked for in order.
  VL_LANES Vec3 largest(const ProjectJob& job, int index, const LayerRay& own) {
    const MarchLayer& layer = job.scene.layers[index];
    const ProjectJob::Search& search = job.searches[index];
    const bool colored = layer.colored();
    if (search.kind != ProjectJob::Search::Kind::Alone) {
      if (search.kind == ProjectJob::Search::Kind::Leads) search_channels(job.scene, layer, search, own);
      return {colored ? channels_[0] : element(channels_, layer.field.channel), channels_[1], channels_[2]};
    }
    if (!kAnyReading) return splat(largest_level(layer, own_reading(layer), layer.macrocells.peaks[0], own));
    Float found[3] = {0.0F, 0.0F, 0.0F};
    VL_NO_UNROLL
    for (int c = 0; c < (colored ? layer.channels_read() : 1); ++c) {
      const Reading reading = colored ? Reading{layer.field.filter, ChannelMode::Single, c} : own_reading(layer);
      set_element(found, c, largest_level(layer, reading, layer.macrocells.peaks[c], own));
    }
    return {found[0], found[1], found[2]};
  }

 private:
  /// The largest of `most` and the first `count` levels, of those that are finite. Few batches need to tell them apart.
  template <int kCount>
  static VL_LANES Float raised(Float most, Mask ready, Float count, const Float (&levels)[kCount]) {
    Float all = most;
    VL_UNROLL
    for (const Float& level : levels) all = greater(all, level);
    if (!any(ready && (count < float(kCount) || all == INFINITY))) return select(ready, all, most);
    VL_UNROLL
    for (int i = 0; i < kCount; ++i) {
      most = select(ready && float(i) < count && levels[i] < INFINITY, greater(most, levels[i]), most);
    }
    return most;
  }

  static VL_LANES_CALL_ON_CPU Float largest_level(const MarchLayer& layer, Reading reading, const std::uint32_t* peaks,
                                                  const LayerRay& own) {
    Float most = projection_floor(layer);
    for (Walk<kStreamed> walk{layer, own}; walk.goes_on();) {
      const Mask ready = walk.skip_by(PeakMap{peaks, seen_index(layer.paint, most)});
      if (!any(ready)) continue;
      const auto found =
          levels_along<kProjectionBatch, kAnyReading>(layer, reading, ready, walk.own.texels, walk.next, walk.stride());
      most = raised(most, ready, walk.samples_left(), found.levels);
      walk.move_on(ready, kProjectionBatch);
    }
    return most;
  }

  /// Finds the largest value of each channel that the search names, with one fetch for all of them.
  VL_LANES_CALL_ON_CPU void search_channels(const MarchScene& scene, const MarchLayer& leader,
                                            const ProjectJob::Search& search, const LayerRay& own) {
    ChannelPeakMaps peaks;
    const auto owner = [&](int c) -> const MarchLayer& { return scene.layers[glm::max<int>(search.owners[c], 0)]; };
    Float most[4];
    VL_UNROLL
    for (int c = 0; c < 4; ++c) {
      most[c] = search.owners[c] < 0 ? 0.0F : projection_floor(owner(c));
      peaks.maps[c] = {search.owners[c] < 0 ? nullptr : owner(c).macrocells.peaks[leader.colored() ? c % 3 : 0], 0};
    }
    for (Walk<kStreamed> walk{leader, own}; walk.goes_on();) {
      const Mask ready = walk.skip_by(peaks);
      if (!any(ready)) continue;
      // Four samples of all channels fill the registers.
      VL_NO_UNROLL
      for (int taken = 0; taken < kProjectionBatch; taken += 4) {
        Vec3 points[4];
        VL_UNROLL
        for (int i = 0; i < 4; ++i) points[i] = walk.own.texels.at(walk.next + float(i) * walk.stride());
        Float values[4][4];
        read_channels(leader, leader.field.filter, ready, points, values);
        const Float left = walk.samples_left();
        VL_UNROLL
        for (int c = 0; c < 4; ++c) {
          if (search.owners[c] < 0) continue;
          most[c] = raised(most[c], ready, left, {values[0][c], values[1][c], values[2][c], values[3][c]});
        }
        walk.move_on(ready, 4);
      }
      VL_UNROLL
      for (int c = 0; c < 4; ++c) peaks.maps[c].seen = seen_index(owner(c).paint, most[c]);
    }
    VL_UNROLL
    for (int c = 0; c < 4; ++c) channels_[c] = most[c];
  }

  Float channels_[4];
};
