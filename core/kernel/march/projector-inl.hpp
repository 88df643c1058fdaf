// The maximum intensity projection of one layer. Its samples need no order, so layers do not take turns.

template <bool kGeneral>
struct Projector {
  /// The largest level, or the largest red, green and blue.
  static VL_LANES Vec3 largest(const MarchLayer& layer, const LayerRay& own) {
    const bool colored = kGeneral && layer.colored();
    Float found[3] = {0.0F, 0.0F, 0.0F};
    VL_NO_UNROLL
    for (int c = 0; c < (colored ? layer.channels_read() : 1); ++c) {
      const Reading reading = colored ? Reading{layer.field.filter, ChannelMode::Single, c} : own_reading(layer);
      set_element(found, c, largest_level(layer, reading, layer.bricks.peaks[c], own));
    }
    return {found[0], found[1], found[2]};
  }

 private:
  static VL_LANES_CALL_ON_CPU Float largest_level(const MarchLayer& layer, Reading reading, const std::uint32_t* peaks,
                                                  const LayerRay& own) {
    Float most = projection_floor(layer);
    for (Float sample = own.first;; sample = sample + float(kProjectionBatch)) {
      const PeakMap map{peaks, palette_index(layer.paint, most)};
      sample = skip(layer.bricks.grid, map, own.texels, Mask(true), sample, own.end);
      if (!any(sample < own.end)) return most;
      const auto found = levels_along<kProjectionBatch, kGeneral>(layer, reading, sample < own.end, own.texels, sample, 1.0F);
      VL_UNROLL
      for (int i = 0; i < kProjectionBatch; ++i) {
        const Mask counts = float(i) < own.end - sample && found.levels[i] < INFINITY;
        most = select(counts, greater(most, found.levels[i]), most);
      }
    }
  }
};
