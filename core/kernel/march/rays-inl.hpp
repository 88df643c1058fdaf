// Rays, and the parts of them that lie in boxes. Samples are counted in floats, which hold them exactly.

/// Samples at origin + direction * i * MarchScene::step, for i from 0 up to `count`.
struct Ray {
  Vec3 origin;
  Vec3 direction;  // of length 1
  Float count;
  Float cut_cosine;  // where the ray starts on the crop or the cut, that face's cosine to the light; otherwise negative
  Float phase;       // from 0 to 1: where in its first step it starts
};

struct Interval {
  Float begin;
  Float end;
};

/// A ray in a box's coordinates.
struct BoxRay {
  Vec3 origin;
  Vec3 step;  // no part of it is 0

  VL_LANES Vec3 at(Float sample) const { return origin + step * sample; }
  VL_LANES Vec3 inverse_step() const { return {inverse(step.x), inverse(step.y), inverse(step.z)}; }

  /// Where it crosses the nearer and the farther face of each pair.
  VL_LANES void crossings(const SceneBox& box, Vec3& near, Vec3& far) const {
    const Vec3 low = (splat(0.0F) - origin) * inverse_step();
    const Vec3 high = (broadcast(box.size) - origin) * inverse_step();
    near = {lesser(low.x, high.x), lesser(low.y, high.y), lesser(low.z, high.z)};
    far = {greater(low.x, high.x), greater(low.y, high.y), greater(low.z, high.z)};
  }

  VL_LANES Interval inside(const SceneBox& box) const {
    Vec3 near;
    Vec3 far;
    crossings(box, near, far);
    return {greatest_of(near), least_of(far)};
  }

  /// The normal of the face through which it enters, in the box's coordinates.
  VL_LANES Vec3 entry_normal(const SceneBox& box) const {
    Vec3 near;
    Vec3 far;
    crossings(box, near, far);
    return select(near.x >= greater(near.y, near.z), broadcast({1, 0, 0}),
                  select(near.y >= near.z, broadcast({0, 1, 0}), broadcast({0, 0, 1})));
  }
};

VL_LANES Float away_from_zero(Float value) { return select(abs(value) < 1e-12F, Float(1e-12F), value); }

VL_LANES BoxRay into_box(const SceneBox& box, const Vec3& origin, const Vec3& scene_step) {
  const Vec3 step = box.from_scene * scene_step;
  return {box.from_scene * origin + broadcast(box.offset),
          {away_from_zero(step.x), away_from_zero(step.y), away_from_zero(step.z)}};
}

/// The cosine between the light and a normal of any length, on the side that a ray of length 1 sees; 0 with no normal.
VL_LANES Float light_cosine(const KeyLight& key, const Vec3& normal, const Vec3& direction) {
  const Float along = dot(normal, direction);
  Float lit = abs(along);
  if (!key.is_headlight) lit = dot(normal, broadcast(key.travel)) * select(along < 0.0F, Float(-1.0F), Float(1.0F));
  return saturate_unit(lit * inverse_root(dot(normal, normal) + 1e-30F));
}

/// The same for a gradient along a box's axes.
VL_LANES Float light_cosine(const KeyLight& key, const SceneBox& box, const Vec3& box_gradient, const Vec3& direction) {
  return light_cosine(key, transposed_times(box.from_scene, box_gradient), direction);
}

/// The part of a line that is drawn, as distances along it.
struct DrawnPart {
  Float begin;
  Float end;
  Float cut_cosine;  // as in Ray
};

VL_LANES DrawnPart drawn_part(const MarchScene& scene, const Vec3& origin, const Vec3& direction, Float earliest) {
  Interval drawn{INFINITY, -INFINITY};
  VL_NO_UNROLL
  for (int i = 0; i < scene.layer_count; ++i) {
    const SceneBox& box = scene.layers[i].box;
    const Interval own = into_box(box, origin, direction).inside(box);
    const Mask meets = own.begin < own.end;
    drawn = {select(meets, lesser(drawn.begin, own.begin), drawn.begin),
             select(meets, greater(drawn.end, own.end), drawn.end)};
  }
  drawn.begin = greater(drawn.begin, earliest);
  Float cut_cosine = -1.0F;
  if (scene.cropped) {
    const BoxRay ray = into_box(scene.crop, origin, direction);
    const Interval kept = ray.inside(scene.crop);
    cut_cosine = select(kept.begin > drawn.begin + 0.01F,
                        light_cosine(scene.key, scene.crop, ray.entry_normal(scene.crop), direction), cut_cosine);
    drawn = {greater(drawn.begin, kept.begin), lesser(drawn.end, kept.end)};
  }
  if (scene.cut) {
    const Float approach = dot(broadcast(scene.plane), direction);
    const Float crossing = -(dot(broadcast(scene.plane), origin) + scene.plane.w) / approach;
    const Mask enters = approach < 0.0F && crossing > drawn.begin;
    cut_cosine = select(enters, light_cosine(scene.key, broadcast(scene.plane), direction), cut_cosine);
    drawn = {select(enters, crossing, drawn.begin), select(approach >= 0.0F, lesser(drawn.end, crossing), drawn.end)};
  }
  return {drawn.begin, drawn.end, cut_cosine};
}

/// The samples of a ray through `origin`, from `earliest` on. The first is `phase` steps past where it enters what is
/// drawn.
VL_LANES Ray clip_ray(const MarchScene& scene, const Vec3& origin, const Vec3& direction, float earliest, Float phase) {
  const DrawnPart drawn = drawn_part(scene, origin, direction, earliest);
  const Float count = ceil(limited(quotient(drawn.end - drawn.begin, scene.step) - phase, 0x1p22F));
  return {origin + direction * select(count > 0.0F, drawn.begin + phase * scene.step, Float(0.0F)), direction, count,
          drawn.cut_cosine, phase};
}

/// The part of a ray that lies in one layer.
struct LayerRay {
  BoxRay texels;
  Float first;
  Float end;
};

/// A sample of a layer. Rounding must not put it past a face, where an address mode would give another voxel.
VL_LANES Vec3 sample_point(const MarchLayer& layer, const BoxRay& texels, Float sample) {
  return within(texels.at(sample), glm::vec3(layer.field.texture.size) * (1 - 0x1p-21F));
}

/// In the texel coordinates of the layer's volume.
VL_LANES BoxRay texel_ray(const MarchScene& scene, const MarchLayer& layer, const Ray& ray) {
  return into_box(layer.box, ray.origin, ray.direction * scene.step);
}

VL_LANES LayerRay into_layer(const MarchScene& scene, const MarchLayer& layer, const Ray& ray) {
  const BoxRay texels = texel_ray(scene, layer, ray);
  // The one layer of a scene holds the whole ray.
  if (scene.layer_count == 1) return {texels, 0.0F, ray.count};
  // A ray's first sample lies on a face of some box, where rounding must not lose it.
  const Interval inside = texels.inside(layer.box);
  return {texels, ceil(greater(inside.begin - 0.05F, 0.0F)), ceil(lesser(inside.end, ray.count))};
}
