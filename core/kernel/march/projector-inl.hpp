// Maximum intensity projection. Its samples need no order, so layers do not take turns. The higher the level that a ray
// has seen, the more it can skip.

/// Without kAnyReading, each sample is one clamped fetch.
template <bool kAnyReading>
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
    for (Float next = own.first; any(next < own.end);) {
      const Mask ready = skip<kProjectionLeaps>(layer.macrocells.grid, PeakMap{peaks, palette_index(layer.paint, most)},
                                                own, next < own.end, next);
      if (!any(ready)) continue;
      const auto found = levels_along<kProjectionBatch, kAnyReading>(layer, reading, ready, own.texels, next, 1.0F);
      most = raised(most, ready, own.end - next, found.levels);
      next = select(ready, next + float(kProjectionBatch), next);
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
    for (Float next = own.first; any(next < own.end);) {
      const Mask ready = skip<kProjectionLeaps>(leader.macrocells.grid, peaks, own, next < own.end, next);
      if (!any(ready)) continue;
      // Four samples of all channels fill the registers.
      VL_NO_UNROLL
      for (int taken = 0; taken < kProjectionBatch; taken += 4) {
        const BoxRay& ray = own.texels;
        Float values[4][4];
        read_channels(leader, leader.field.filter, ready,
                      {ray.at(next), ray.at(next + 1.0F), ray.at(next + 2.0F), ray.at(next + 3.0F)}, values);
        VL_UNROLL
        for (int c = 0; c < 4; ++c) {
          if (search.owners[c] < 0) continue;
          most[c] = raised(most[c], ready, own.end - next, {values[0][c], values[1][c], values[2][c], values[3][c]});
        }
        next = select(ready, next + 4.0F, next);
      }
      VL_UNROLL
      for (int c = 0; c < 4; ++c) peaks.maps[c].seen = palette_index(owner(c).paint, most[c]);
    }
    VL_UNROLL
    for (int c = 0; c < 4; ++c) channels_[c] = most[c];
  }

  Float channels_[4];
};
