// Lighting, the mixing of layers at one sample, and front-to-back compositing.

/// The highlight is the cosine to the power of 32.
constexpr int kHighlightSquarings = 5;

/// `cosine` is that between the ray and the normal, and 0 where there is no normal. `color` is premultiplied by
/// `weight`.
VL_LANES Vec3 lit(const Light& light, const Vec3& color, Float cosine, Float weight) {
  Float highlight = cosine;
  VL_UNROLL
  for (int i = 0; i < kHighlightSquarings; ++i) highlight = highlight * highlight;
  return color * (light.ambient + light.diffuse * cosine) + splat(light.specular * highlight * weight);
}

/// The opacity of one sample, with that of one more layer. Layers that add are one medium, as dense as the densest of
/// them, which is the same in any order.
VL_LANES Float mixed_alpha(Float earlier, Float later, Blend later_blend) {
  return later_blend == Blend::Add ? greater(earlier, later) : later + earlier * (1.0F - later);
}

/// Of two layers, neither covers the other if the later adds.
VL_LANES bool may_cover(const MarchScene& scene, int other, int own) {
  return other != own && scene.layers[glm::max(other, own)].paint.blend != Blend::Add;
}

/// Otherwise the nearer covers the farther at a sample, and at one depth the later covers the earlier.
VL_LANES Mask covers(int other, Float other_offset, int own, Float own_offset) {
  return other > own ? other_offset <= own_offset : other_offset < own_offset;
}

struct Composite {
  Vec3 color;
  Float alpha;
  Float stop;    // the opacity from which nothing more is added
  Float mark;    // the opacity whose place is noted; at most `stop`
  Float marked;  // the sample at which it was reached, if it was

  VL_LANES Mask open() const { return alpha < stop; }

  /// Adds an opacity at a place on the ray, and returns how much of the light from there reaches the eye.
  VL_LANES Float absorb(Float opacity, Float place) {
    const Float transmittance = select(open(), 1.0F - alpha, Float(0.0F));
    marked = select(alpha < mark, place, marked);
    alpha = alpha + opacity * transmittance;
    return transmittance;
  }
};

VL_LANES Composite empty_composite(Float stop, Float mark) { return {splat(0.0F), 0.0F, stop, mark, 0.0F}; }

/// Nothing at or below this shows in a MIP.
VL_LANES float projection_floor(const MarchLayer& layer) { return layer.labelled() ? 0 : layer.paint.low; }

/// Paint::palette_index
VL_LANES Int palette_index(const Paint& paint, Float value) {
  return Whole(saturate_unit((value - paint.low) * paint.inverse_width) * float(kPaletteSize - 1) + 0.5F).integer;
}

/// Whether a level replaces a MIP's running maximum. A colour is replaced only by one that is visibly brighter.
VL_LANES Mask exceeds(const MarchLayer& layer, Float level, Float maximum) {
  return is_finite(level) &&
         (layer.colored() ? palette_index(layer.paint, level) > palette_index(layer.paint, maximum) : level > maximum);
}

/// What a PeakMap may skip once a MIP has seen a value.
VL_LANES Int seen_index(const Paint& paint, Float value) {
  const Int index = palette_index(paint, value);
  return paint.is_shaped ? select(index > 0, index + -1, index) : index;
}

VL_LANES Int label_colors(const Paint& paint, Mask mask, Float label) {
  const auto color_of = [&](float key) { return glm::vec4(paint.color_of_label(key), 1); };
  return pack_color30(xyz(per_lane(mask, color_of, label)));
}
