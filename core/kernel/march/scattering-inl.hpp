// What a path finds where it collides: a medium or, where the extinction changes steeply, a glossy surface (Kroes and
// others, "Exposure Render", 2012); and how either scatters light.

VL_LANES Vec3 albedo_of(Int color) {
  const Vec3 encoded = unpack_color30(color);
  const auto decode = [](Float c) {
    return select(c <= 0.04045F, c * (1 / 12.92F), lesser(1.0F, exp_of(2.4F * log_of((c + 0.055F) * (1 / 1.055F)))));
  };
  return {decode(encoded.x), decode(encoded.y), decode(encoded.z)};
}

/// How much a collision is like a surface.
struct Boundary {
  Float steepness;  // the change of the extinction in a voxel, for a path of one voxel
  Vec3 normal;      // of any length and sign
  Float depth;      // below the clear side, in scene space
};

/// A solid that a box, the crop or the cut has opened is a flat surface there, whatever its gradient.
VL_LANES void take_face(Mask solid, Float depth, const Vec3& normal, Float reach, Boundary& boundary) {
  const Mask on_face = solid && depth < reach;
  boundary = {select(on_face, Float(1.0F), boundary.steepness), select(on_face, normal, boundary.normal),
              select(on_face, depth, boundary.depth)};
}

VL_LANES void take_faces(const SceneBox& box, Mask solid, const Vec3& point, Float reach, Boundary& boundary) {
  const Vec3 place = box.from_scene * point + broadcast(box.offset);
  VL_NO_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec3 normal(box.from_scene[0][axis], box.from_scene[1][axis], box.from_scene[2][axis]);
    const Float depth =
        lesser(place[axis], box.size[axis] - place[axis]) * inverse_root(Float(glm::dot(normal, normal)));
    take_face(solid, depth, broadcast(normal), reach, boundary);
  }
}

template <bool kAnyReading, bool kStreamed>
VL_LANES Boundary boundary_at(const MarchScene& scene, const MarchLayer& layer, Mask wanted, const Flight& flight,
                              const Vec3& point) {
  constexpr float kLeastSolid = 0.08F;  // as the extinction for a voxel
  const Float coarseness = flight.span.stride * (1 / layer.stride);
  const Float steps_per_voxel = coarseness * (1 / layer.step);
  Vec3 gradient;
  Float extinction;
  Float change;
  Float voxels_deep;
  if (kAnyReading && layer.labelled()) {
    gradient = label_gradient(layer, flight.level, wanted, flight.texel);
    extinction = extinction_of(layer.opacity) * steps_per_voxel;
    change = select(dot(gradient, gradient) > 1e-8F, extinction, Float(0.0F));
    voxels_deep = 1.0F;
  } else {
    gradient = level_gradient<kAnyReading>(layer, Normals::Trilinear, wanted, flight.texel);
    const Float slope = root_of(dot(gradient, gradient)) * (0.5F / layer.gradient_scale);
    const Float levels[3] = {flight.level - slope, flight.level, flight.level + slope};
    Entry entries[3];
    look_up(layer.table, levels, entries);
    extinction = extinction_of(entries[1].alpha) * steps_per_voxel;
    const Float clearer = extinction_of(lesser(entries[0].alpha, entries[2].alpha)) * steps_per_voxel;
    const Float denser = extinction_of(greater(entries[0].alpha, entries[2].alpha)) * steps_per_voxel;
    change = select(is_finite(slope), greater(denser, extinction) - lesser(clearer, extinction), Float(0.0F)) * 0.5F;
    voxels_deep = lesser(4.0F, quotient(extinction, greater(1e-9F, extinction - clearer)));
  }
  if (kStreamed) gradient = gradient * flight.span.gradient_weights;
  const Vec3 normal = transposed_times(layer.box.from_scene, gradient);
  const Float voxel = coarseness * root_of(quotient(dot(gradient, gradient), dot(normal, normal) + 1e-30F));
  Boundary boundary{change, normal, voxels_deep * voxel};

  const Mask solid = extinction > kLeastSolid;
  const Float reach = lesser(quotient(4.0F, extinction + 1e-9F), 8.0F) * steps_per_voxel * scene.step;
  take_faces(layer.box, solid && change < 0.25F * extinction, point, reach, boundary);
  if (scene.cropped) take_faces(scene.crop, solid, point, reach, boundary);
  if (scene.cut)
    take_face(solid, -dot(broadcast(scene.plane), point) - scene.plane.w, broadcast(scene.plane), reach, boundary);
  return boundary;
}

/// A medium with Henyey and Greenstein's phase function; or a diffuse surface, which may lie under a clear coat with
/// the GGX distribution.
struct Scatterer {
  static constexpr float kRoughness = 0.14F;
  static constexpr float kReflectance = 0.05F;  // of the coat, face on

  Vec3 albedo;
  Vec3 arriving;  // the path's direction
  float anisotropy;
  Mask is_surface;
  Mask is_glossy;
  Vec3 normal;  // against `arriving`

  /// What goes one way, with the cosine there, and the density with which `draw` gives that way.
  struct Lobe {
    Vec3 value;
    Float density;
  };

  static VL_LANES Float fresnel(Float cosine) {
    const Float x = 1.0F - cosine;
    return kReflectance + (1 - kReflectance) * x * (x * x) * (x * x);
  }

  VL_LANES Float view_cosine() const { return greater(0.02F, -dot(normal, arriving)); }
  VL_LANES Float coat_reflectance() const {
    return select(is_glossy, lesser(0.3F, fresnel(view_cosine())), Float(0.0F));
  }
  VL_LANES Float coat_chance() const { return select(is_glossy, coat_reflectance() + 0.06F, Float(0.0F)); }

  VL_LANES Lobe toward(const Vec3& leaving) const {
    constexpr float kInversePi = 0.31830989F;
    const float g = anisotropy;
    const Float spread = (1 + g * g) - 2 * g * dot(arriving, leaving);
    const Float phase = 0.25F * kInversePi * (1 - g * g) * quotient(inverse_root(spread), spread);
    if (!any(is_surface)) return {albedo * phase, phase};

    constexpr float kSquare = kRoughness * kRoughness;
    const Float cosine = greater(0.0F, dot(normal, leaving));
    const Vec3 sum = leaving - arriving;
    const Vec3 half = sum * inverse_root(dot(sum, sum) + 1e-12F);
    const Float tilt = saturate_unit(dot(normal, half));
    const Float incidence = greater(1e-3F, dot(half, leaving));
    const Float denominator = tilt * tilt * (kSquare - 1) + 1.0F;
    const Float facets = quotient(kSquare * kInversePi, denominator * denominator);
    // Hammon's approximation of Smith's masking, over 4 times both cosines.
    const Float masking = quotient(0.5F, mix(2.0F * cosine * view_cosine(), cosine + view_cosine(), kRoughness));
    const Float coat = select(is_glossy, facets * masking * lesser(0.3F, fresnel(incidence)) * cosine, Float(0.0F));
    const Float diffuse = cosine * kInversePi;
    const Float density = mix(diffuse, quotient(facets * tilt, 4.0F * incidence), coat_chance());
    return {select(is_surface, albedo * (diffuse * (1.0F - coat_reflectance())) + splat(coat), albedo * phase),
            select(is_surface, density, phase)};
  }

  VL_LANES Vec3 draw(Float first, Float second) const {
    const float g = anisotropy;
    Float cosine = 2.0F * first - 1.0F;
    if (fabsf(g) > 0.01F) {
      const Float part = quotient(1 - g * g, 1.0F + g * cosine);
      cosine = ((1 + g * g) - part * part) * (0.5F / g);
    }
    const Float chance = coat_chance();
    const Mask reflects = first < chance;
    const Float rest = select(reflects, quotient(first, chance + 1e-9F), quotient(first - chance, 1.0F - chance));
    const Float square =
        quotient(1.0F - rest, select(reflects, 1.0F + (kRoughness * kRoughness - 1) * rest, Float(1.0F)));
    const Vec3 way = around(select(is_surface, normal, arriving), select(is_surface, root_of(square), cosine), second);
    return select(reflects, arriving - way * (2.0F * dot(arriving, way)), way);
  }
};
