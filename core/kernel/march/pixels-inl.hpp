// From pixels to rays, and from what a marcher finds along them to the film. A `Marcher` is made from a scene, its
// layers' qualities and a ray, and has advance(end, composite) and the stride() of its latest sample. A `Projector` has
// largest(job, layer, ray).

/// The pixels of some lanes, counted in their band.
struct Pixels {
  Float x;
  Float y;
  Mask inside;
};

VL_LANES Float noise(const MarchBand& band, const Pixels& pixels, int dimension) {
  const auto noise_at = [&](float x, float y) { return glm::vec4(band.noise(x, y, dimension)); };
  return per_lane(pixels.inside, noise_at, pixels.x, pixels.y).x;
}

struct Line {
  Vec3 origin;
  Vec3 direction;  // of length 1
};

/// Through a place that is counted as a band's pixels are.
VL_LANES Line camera_line(const MarchBand& band, Float x, Float y) {
  const RayGrid& grid = band.grid;
  const Vec3 aside = broadcast(grid.right) * (x + float(band.corner.x) + grid.to_offset.x) +
                     broadcast(grid.down) * (y + float(band.corner.y) + grid.to_offset.y);
  const Vec3 eye = broadcast(grid.eye);
  const Vec3 forward = broadcast(grid.forward);
  return {grid.orthographic ? eye + aside : eye, grid.orthographic ? forward : normalized(forward + aside)};
}

VL_LANES Ray camera_ray(const MarchBand& band, const Pixels& pixels) {
  const RayGrid& grid = band.grid;
  const Line line = camera_line(band, pixels.x, pixels.y);
  Ray ray = clip_ray(band.scene, line.origin, line.direction, grid.orthographic ? -INFINITY : 0,
                     grid.jitter ? noise(band, pixels, 0) : Float(0.0F));
  ray.count = select(pixels.inside, ray.count, Float(0.0F));
  return ray;
}

/// Where a ray meets the slice plane.
struct PlaneCrossing {
  Mask exists;
  Float place;   // in samples
  Float behind;  // the first sample behind the plane; without a crossing, the ray's end
};

VL_LANES PlaneCrossing plane_crossing(const MarchBand& band, const Ray& ray) {
  if (band.plane_image == nullptr) return {Mask(false), ray.count, ray.count};
  const Vec3 normal = broadcast(band.scene.plane);
  const Float place = -(dot(normal, ray.origin) + band.scene.plane.w) / (dot(normal, ray.direction) * band.scene.step);
  const Mask exists = ray.count > 0.0F && place > -1.05F && place < ray.count;
  return {exists, place, select(exists, greater(ceil(place - 0.05F), 0.0F), ray.count)};
}

VL_LANES void expose(const MarchBand& band, const Pixels& pixels, const Vec3& color, Float alpha, Float depth) {
  const auto expose_one = [&](float x, float y, float red, float green, float blue, float opacity, float distance) {
    band.film.expose(band.index(x, y), {red, green, blue, opacity}, distance);
    return glm::vec4(0);
  };
  per_lane(pixels.inside, expose_one, pixels.x, pixels.y, color.x, color.y, color.z, alpha, depth);
}

template <class Marcher>
VL_LANES void draw(const CompositeJob& job, const Pixels& pixels) {
  const MarchScene& scene = job.scene;
  const Ray ray = camera_ray(job, pixels);
  Composite composite = empty_composite(kOpaque, 0.5F);
  if (any(ray.count > 0.0F)) {
    const PlaneCrossing plane = plane_crossing(job, ray);
    Marcher marcher(scene, scene.qualities, ray);
    // A loop over the two sides of the plane keeps one copy of the marcher in the code.
    VL_NO_UNROLL
    for (int side = 0; side < 2; ++side) {
      marcher.advance(side == 0 ? plane.behind : ray.count, composite);
      if (side == 1 || !any(plane.exists)) break;
      const auto color_at = [&](float x, float y) { return job.plane_color(x, y); };
      const Vec4 slice = per_lane(plane.exists, color_at, pixels.x, pixels.y);
      composite.color = composite.color + xyz(slice) * composite.absorb(slice.w, plane.place);
    }
  }
  const Vec3 marked = ray.origin + ray.direction * (composite.marked * scene.step);
  const Float depth =
      select(composite.alpha >= composite.mark,
             dot(marked - broadcast(job.grid.eye), broadcast(job.grid.forward)) * job.grid.unit, Float(INFINITY));
  if constexpr (Marcher::kAllModes) {
    // A MIP's glow has no opacity of its own, and needs some to be seen over a clear or light background.
    for (int i = 0; i < scene.layer_count; ++i) {
      if (scene.layers[i].mode != RenderMode::Mip) continue;
      composite.alpha = greater(composite.alpha, saturate_unit(greatest_of(composite.color)));
    }
  }
  expose(job, pixels, composite.color, composite.alpha, depth);
}

template <class Projector>
VL_LANES void draw(const ProjectJob& job, const Pixels& pixels) {
  const Ray ray = camera_ray(job, pixels);
  Projector projector;
  const PlaneCrossing plane = plane_crossing(job, ray);
  Vec4 front{0.0F, 0.0F, 0.0F, 0.0F};
  Vec4 picture = front;
  VL_NO_UNROLL
  for (int side = 0; side < (job.plane_image == nullptr ? 1 : 2); ++side) {
    front = picture;
    picture = {0.0F, 0.0F, 0.0F, 0.0F};
    VL_NO_UNROLL
    for (int i = 0; i < job.scene.layer_count; ++i) {
      const MarchLayer& layer = job.scene.layers[i];
      LayerRay own = into_layer(job.scene, layer, ray);
      own.first = greater(own.first, side == 0 ? own.first : plane.behind);
      own.end = lesser(own.end, side == 0 ? plane.behind : own.end);
      if (!any(own.first < own.end)) continue;
      const Vec3 largest = projector.largest(job, i, own);
      const auto cover = [&](float x, float y, float z, float red, float green, float blue, float alpha) {
        return layer.paint.cover({red, green, blue, alpha}, layer.paint.color(layer.field, {x, y, z, 0}));
      };
      const Mask meets = own.first < own.end;
      const Vec4 covered =
          per_lane(meets, cover, largest.x, largest.y, largest.z, picture.x, picture.y, picture.z, picture.w);
      const Vec3 color = select(meets, xyz(covered), xyz(picture));
      picture = {color.x, color.y, color.z, select(meets, covered.w, picture.w)};
    }
  }
  if (job.plane_image != nullptr) {
    // What is in front of the slice plane shows where it is the brighter.
    const auto color_at = [&](float x, float y) { return job.plane_color(x, y); };
    const Vec4 slice = per_lane(plane.exists, color_at, pixels.x, pixels.y);
    const Vec3 back = xyz(slice) + xyz(picture) * (1.0F - slice.w);
    picture = {greater(front.x, back.x), greater(front.y, back.y), greater(front.z, back.z),
               greater(front.w, mix(picture.w, 1.0F, slice.w))};
  }
  expose(job, pixels, xyz(picture), picture.w, INFINITY);
}

/// Each pixel picks one point on its ray, as likely as that point is to be seen, and looks from there towards a soft
/// light and in one direction of the sky.
template <class Marcher>
VL_LANES void draw(const ShadowJob& job, const Pixels& pixels) {
  const MarchScene& scene = job.scene;
  const auto color_at = [&](float x, float y) { return job.unshadowed[job.index(x, y)]; };
  const auto depth_at = [&](float x, float y) { return glm::vec4(job.depths[job.index(x, y)]); };
  const Vec4 color = per_lane(pixels.inside, color_at, pixels.x, pixels.y);
  Ray ray = camera_ray(job, pixels);
  const Vec3 back = ray.direction * -1.0F;
  Float end = plane_crossing(job, ray).behind;
  Float stop = lesser(color.w, kOpaque) * (0.02F + 0.95F * noise(job, pixels, 1));
  Mask seen = color.w > 0.0F;
  Vec3 point = ray.origin;
  Float brightness = 1.0F;
  // One loop for the three rays keeps one copy of the marcher in the code.
  VL_NO_UNROLL
  for (int turn = 0; turn < 3 && any(seen); ++turn) {
    const float strength = turn == 1 ? job.shadow_strength : job.occlusion_strength;
    if (turn > 0) {
      if (strength == 0) continue;
      const auto direction_at = [&](float x, float y) {
        return glm::vec4(on_sphere({job.noise(x, y, 2 * turn), job.noise(x, y, 2 * turn + 1)}), 0);
      };
      const Vec3 anywhere = xyz(per_lane(seen, direction_at, pixels.x, pixels.y));
      const Vec3 toward = turn == 1 ? broadcast(job.to_light) + anywhere * 0.22F : back * 1.01F + anywhere;
      ray = clip_ray(scene, point, normalized(toward), 1.5F, noise(job, pixels, 0));
      end = turn == 1 ? ray.count : lesser(ray.count, floorf(job.occlusion_reach / scene.step));
      stop = 0.95F;
    }
    Composite along = empty_composite(stop, stop);
    Marcher marcher(scene, scene.qualities, ray);
    marcher.advance(select(seen, end, Float(0.0F)), along);
    if (turn > 0) {
      brightness = brightness * (1.0F - strength * along.alpha);
    } else {
      seen = seen && !along.open();
      // It is lifted off the surface, lest it shadow itself.
      point = ray.origin + ray.direction * (along.marked * scene.step - 1.5F * marcher.stride());
    }
  }
  // Some of the lost light is given back, so that open surfaces stay as bright as without shadows.
  brightness = select(seen, brightness * (1 + 0.12F * (job.shadow_strength + job.occlusion_strength)), Float(1.0F));
  expose(job, pixels, xyz(color) * brightness, color.w, per_lane(pixels.inside, depth_at, pixels.x, pixels.y).x);
}
