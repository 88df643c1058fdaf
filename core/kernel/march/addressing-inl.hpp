// The address modes, for a reader that only clamps. They tell within a voxel of a face, and for the taps of a gradient
// just outside it.

/// Whether a point is within `margin` of a face where the address modes tell.
VL_LANES Mask near_edge(const MarchLayer& layer, const Vec3& p, float margin) {
  if (!layer.has_edges) return Mask(false);
  return least_of(p) < margin || least_of(broadcast(layer.field.texture.size) - p) < margin;
}

/// A value under any address modes is a blend of clamped ones: at a point, at the faces opposite it, and the border.
struct Addressed {
  Float point[3];
  Float opposite[3];  // the share of each axis that wraps round
  Float inside;       // the share that is not the border's

  /// The point of one of the blend's eight terms, and its weight. Term 0 is the point itself.
  VL_LANES Vec3 term(int index, glm::vec3 size, Float& weight) const {
    Float p[3];
    weight = 1.0F;
    VL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool wraps = (index >> axis & 1) != 0;
      p[axis] = wraps ? size[axis] - point[axis] : point[axis];
      weight = weight * (wraps ? opposite[axis] : 1.0F - opposite[axis]);
    }
    return {p[0], p[1], p[2]};
  }
};

VL_LANES Addressed address(const MarchLayer& layer, Filter filter, const Vec3& p) {
  Addressed found{{p.x, p.y, p.z}, {0.0F, 0.0F, 0.0F}, 1.0F};
  if (!layer.has_edges) return found;
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Address mode = layer.field.texture.address[axis];
    const auto size = float(layer.field.texture.size[axis]);
    Float& x = found.point[axis];
    // No tap is more than one size away from the texture.
    if (mode == Address::Wrap) x = select(x < 0.0F, x + size, select(x >= size, x - size, x));
    if (mode == Address::Mirror) x = select(x > size, 2 * size - x, abs(x));
    const Float past_face = filter == Filter::Point ? select(x < 0.0F || x >= size, Float(1.0F), Float(0.0F))
                                                    : saturate_unit(greater(0.5F - x, x - (size - 0.5F)));
    if (mode == Address::Border) found.inside = found.inside * (1.0F - past_face);
    // A spline's own texture wraps.
    if (mode == Address::Wrap && filter != Filter::Cubic) found.opposite[axis] = past_face;
  }
  return found;
}

/// A point's position for the spline, which is continued past the outer centres only under wrap and mirror.
VL_LANES Vec3 spline_position(const TextureView& view, const Vec3& p) {
  Float position[3];
  VL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const bool continued = view.address[axis] == Address::Wrap || view.address[axis] == Address::Mirror;
    const float reach = continued ? 0.5F : 0;
    position[axis] = lesser(greater(-reach, p[axis] - 0.5F), float(view.size[axis] - 1) + reach);
  }
  return {position[0], position[1], position[2]};
}
