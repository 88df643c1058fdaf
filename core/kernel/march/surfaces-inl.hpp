// What makes a surface: the flat face of a solid, an isosurface, and the boundary of a label.

/// The flat face on which a ray meets a layer: that of the cut, the crop or the layer's box. The gradient inside a
/// solid is only noise, so the samples just behind the face are lit as the face is. It ends early at a clear sample.
struct Face {
  Float cosine;  // negative where the eye is inside the layer, so that there is no face
  Float end;     // the first sample behind it

  /// From the opacity of the first sample. A medium is solid from an opacity of about 0.1 for each voxel, and its face
  /// then lasts until the ray is opaque: 4.6 / alpha samples, as exp(-4.6) is 1 - kOpaque.
  VL_LANES Float solid_end(const MarchLayer& layer, Float first, Float alpha, Float stride = 1.0F) const {
    const Float solidity = saturate_unit((quotient(alpha, lesser(layer.step, 1.0F)) - 0.05F) * 10.0F);
    return greater(end, first + quotient(solidity * 4.6F * stride, greater(alpha, 1e-9F)));
  }
};

VL_LANES Face entry_face(const MarchScene& scene, const MarchLayer& layer, const Ray& ray, const LayerRay& own) {
  const Mask on_cut = ray.cut_cosine >= 0.0F && own.first == 0.0F;
  const Mask on_box = own.texels.inside(layer.box).begin > -1.05F;
  const Float box_cosine = light_cosine(scene.key, layer.box, own.texels.entry_normal(layer.box), ray.direction);
  // On a cut, even a thin medium has a face a few voxels deep.
  return {select(on_cut, ray.cut_cosine, select(on_box, box_cosine, Float(-1.0F))),
          select(on_cut, quotient(2.5F, scene.step), select(on_box, own.first + 0.5F, Float(0.0F)))};
}

/// 1 inside the object that an isosurface encloses, and 0 outside it or where the level is not finite.
VL_LANES Float iso_material(const MarchLayer& layer, Float level) {
  const Mask inside = layer.object_below ? level < layer.level : level >= layer.level;
  return select(inside && is_finite(level), Float(1.0F), Float(0.0F));
}

/// Finds where an isosurface lies between a sample and the one before, by false position with the Illinois rule. Call
/// `learn` with the level at `guess` for each turn; the first two turns look at the ends.
struct CrossingSearch {
  static constexpr int kTurns = 6;

  Float guess;
  Float near, near_value, far, far_value;  // the values are less the isosurface's level

  VL_LANES void learn(int turn, Float value) {
    if (turn == 0) {
      near = guess;
      near_value = value;
      guess = guess + 1.0F;
      return;
    }
    if (turn == 1) {
      far = guess;
      far_value = value;
    } else {
      const Mask usable = is_finite(value) && found();
      const Mask crossed = usable && value * select(far_value < 0.0F, Float(-1.0F), Float(1.0F)) < 0.0F;
      near = select(crossed, far, near);
      near_value = select(crossed, far_value, near_value * 0.5F);
      far = select(usable, guess, far);
      far_value = select(usable, value, far_value);
    }
    if (turn + 1 < kTurns) guess = mix(far, near, saturate_unit(far_value / (far_value - near_value)));
  }

  /// There is no surface towards a voxel that is not finite.
  VL_LANES Mask found() const { return is_finite(near_value) && is_finite(far_value); }
};

VL_LANES CrossingSearch search_before(Float sample) { return {sample - 1.0F, 0.0F, 0.0F, 0.0F, 0.0F}; }

/// The label with the greatest trilinear weight among a cell's corners, so that labels meet in smooth surfaces and no
/// label is made up. `share` is the point's place in the cell.
VL_LANES Float vote(const Float (&corners)[8], const Vec3& share) {
  Float weights[8];
  VL_UNROLL
  for (int i = 0; i < 8; ++i) {
    weights[i] = ((i & 1) != 0 ? share.x : 1.0F - share.x) * ((i & 2) != 0 ? share.y : 1.0F - share.y) *
                 ((i & 4) != 0 ? share.z : 1.0F - share.z);
  }
  Float winner = corners[0];
  Float most = 0.0F;
  VL_UNROLL
  for (int i = 0; i < 8; ++i) {
    Float total = weights[i];
    VL_UNROLL
    for (int later = i + 1; later < 8; ++later) {
      total = total + select(corners[later] == corners[i], weights[later], Float(0.0F));
    }
    winner = select(total > most, corners[i], winner);
    most = greater(most, total);
  }
  return winner;
}

/// A label's normal is the gradient of its share among the 4 x 4 x 4 voxels around a point. Along each axis a voxel at
/// the distance d weighs 1 - d^2 / 4. Its slope is that weight times its distance from the four's centre of weight, so
/// that the slopes add up to 0 and a label's inside has no gradient.
struct LabelTap {
  Float weight;
  Float slope;
};

/// For tap 0 to 3, where the point lies `share` of the way from tap 1 to tap 2.
VL_LANES LabelTap label_tap(int tap, Float share) {
  const Float middle = 0.5F - share;
  const Float center = quotient(middle * (0.25F - middle * middle), 2.75F - middle * middle);
  const Float distance = float(tap - 1) - share;
  const Float weight = 1.0F - distance * distance * 0.25F;
  return {weight, weight * (distance - center)};
}

/// Deep inside a label the slopes cancel but for rounding, which must not count as a gradient.
VL_LANES Float label_light_cosine(const KeyLight& key, const MarchLayer& layer, const Vec3& gradient,
                                  const Vec3& direction) {
  return select(dot(gradient, gradient) > 1e-8F, light_cosine(key, layer.box, gradient, direction), Float(0.0F));
}
