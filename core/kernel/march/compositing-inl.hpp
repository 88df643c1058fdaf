// Lighting, the mixing of layers at one sample, and front-to-back compositing.

/// The highlight is the cosine to the power of 32.
constexpr int kHighlightSquarings = 5;

/// `cosine` is that between the ray and the normal, and 0 where there is no normal.
VL_LANES Vec3 lit(const Light& light, const Vec3& color, Float cosine) {
  Float highlight = cosine;
  VL_UNROLL
  for (int i = 0; i < kHighlightSquarings; ++i) highlight = highlight * highlight;
  return color * (light.ambient + light.diffuse * cosine) + splat(light.specular * highlight);
}

/// What the layers put at one sample of a ray.
struct Fragment {
  Vec3 color;  // premultiplied
  Float alpha;
  Float offset;  // of its nearest part from the sample: 0, or down to -1 for a surface that lies before it

  /// A later layer lies over the earlier ones, unless it is a surface behind theirs. Layers that add are one medium, as
  /// dense as the densest of them, which is the same in any order.
  VL_LANES void mix_in(const Fragment& later, Blend blend) {
    if (blend == Blend::Add) {
      color = color + later.color;
      alpha = greater(alpha, later.alpha);
    } else {
      color = select(later.offset <= offset, later.color + color * (1.0F - later.alpha),
                     color + later.color * (1.0F - alpha));
      alpha = later.alpha + alpha * (1.0F - later.alpha);
    }
    offset = lesser(offset, later.offset);
  }
};

VL_LANES Fragment no_fragment() { return {splat(0.0F), 0.0F, 0.0F}; }
VL_LANES Fragment medium(const Vec3& color, Float alpha) { return {color * alpha, alpha, 0.0F}; }

struct Composite {
  Vec3 color;
  Float alpha;
  Float stop;    // the opacity from which nothing more is added
  Float mark;    // the opacity whose place is noted
  Float marked;  // the sample at which it was reached, if it was

  VL_LANES Mask open() const { return alpha < stop; }

  VL_LANES void add(const Fragment& fragment, Float sample) {
    const Float transmittance = select(open(), 1.0F - alpha, Float(0.0F));
    marked = select(alpha < mark, sample + fragment.offset, marked);
    color = color + fragment.color * transmittance;
    alpha = alpha + fragment.alpha * transmittance;
  }
};

VL_LANES Composite empty_composite(Float stop, Float mark) { return {splat(0.0F), 0.0F, stop, mark, 0.0F}; }

/// A MIP among layers of other modes glows wherever its running maximum rises, and is hidden by what is before that
/// place. With nothing before it, the rises add up to the colour of the maximum.
struct RunningMaximum {
  Float largest;
  Int color;

  VL_LANES Fragment rise(const MarchLayer& layer, Mask rises, Float level, Int level_color) {
    const Vec3 before = unpack_color30(color);
    largest = select(rises, level, largest);
    color = select(rises, level_color, color);
    return {(unpack_color30(color) - before) * layer.paint.opacity, 0.0F, 0.0F};
  }
};

/// Nothing at or below this shows in a MIP.
VL_LANES float projection_floor(const MarchLayer& layer) { return layer.labelled() ? 0 : layer.paint.low; }

/// The colour of a layer's value in a slice.
VL_LANES Int painted(const MarchLayer& layer, Mask mask, Float value) {
  const auto color_of = [&](float shown) { return layer.paint.color(layer.field, {shown, 0, 0, 0}); };
  return pack_color30(xyz(per_lane(mask, color_of, value)));
}

VL_LANES Int label_colors(Mask mask, Float label) {
  return pack_color30(xyz(per_lane(mask, [](float key) { return glm::vec4(label_color(key), 1); }, label)));
}
