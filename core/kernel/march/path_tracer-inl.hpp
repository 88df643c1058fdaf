// The path tracer. Each turn of its loop follows one ray in each lane, be that a camera's ray, a scattered one or a
// shadow ray, and a lane whose path has ended begins its pixel's next one. So lanes stay busy though paths differ.

/// The template's arguments are as the Marcher's; without kAnyReading, there are no labels either.
template <bool kAnyReading, bool kStreamed>
class PathTracer {
 public:
  VL_LANES PathTracer(const PathJob& job, const Pixels& pixels) : job_(job), setup_(*job.setup), pixels_(pixels) {
    const Int x = Whole(pixels.x).integer + job.corner.x;
    const Int y = Whole(pixels.y).integer + job.corner.y;
    random_ = {scrambled(scrambled(x ^ (y << 16)) ^ int(setup_.seed)), job.first_sample - 1, 1};
  }

  VL_LANES void draw() {
    const int last_sample = job_.first_sample + job_.sample_count - 1;
    VL_NO_UNROLL
    while (true) {
      const Mask begins = pixels_.inside && !has_ray() && Int(last_sample) > random_.sample;
      if (any(begins)) begin_path(begins);
      const Mask live = has_ray();
      if (!any(live)) break;
      follow_ray(live);
      const Mask ends = live && !has_ray();
      const Vec3 added = select(ends, radiance_, splat(0.0F));
      const Float brightness = dot(added, broadcast(luminance_weights()));
      sum_ = sum_ + added;
      squares_ = squares_ + brightness * brightness;
    }
    const auto expose_one = [&](float x, float y, float red, float green, float blue, float met, float squares) {
      job_.film.expose_paths(job_.index(x, y), {red, green, blue, met}, squares);
      return glm::vec4(0);
    };
    per_lane(pixels_.inside, expose_one, pixels_.x, pixels_.y, sum_.x, sum_.y, sum_.z, met_, squares_);
  }

 private:
  VL_LANES Mask has_shadow_ray() const { return greatest_of(shadow_.light) > 0.0F; }
  VL_LANES Mask has_ray() const { return has_shadow_ray() || greatest_of(throughput_) > 0.0F; }

  VL_LANES void begin_path(Mask lanes) {
    random_.sample = select(lanes, random_.sample + 1, random_.sample);
    random_.state = select(lanes, scrambled(random_.pixel ^ scrambled(random_.sample + 8)) | 1, random_.state);
    const Line line = camera_line(job_, pixels_.x + (random_.even(0) - 0.5F), pixels_.y + (random_.even(1) - 0.5F));
    origin_ = select(lanes, line.origin, origin_);
    direction_ = select(lanes, line.direction, direction_);
    throughput_ = select(lanes, splat(1.0F), throughput_);
    radiance_ = select(lanes, splat(0.0F), radiance_);
    bounces_ = select(lanes, Float(0.0F), bounces_);
    travelled_ = select(lanes, Float(-1.0F), travelled_);
  }

  /// The slice plane is no part of the medium. It shows its own colours to the camera, and casts no shadow. Returns the
  /// lanes that end on it unless they collide before.
  VL_LANES Mask stop_at_plane(Mask from_camera, Flight& flight) {
    if (job_.plane_image == nullptr) return Mask(false);
    const PlaneCrossing crossing = plane_crossing(job_, flight.ray);
    const auto color_at = [&](float x, float y) { return job_.plane_color(x, y); };
    const Mask crosses = from_camera && crossing.exists;
    const Mask stops = crosses && random_.even(7) < per_lane(crosses, color_at, pixels_.x, pixels_.y).w;
    flight.end = select(stops, lesser(flight.end, crossing.place), flight.end);
    return stops;
  }

  VL_LANES Vec3 plane_radiance(Mask lanes) const {
    const auto radiance_at = [&](float x, float y) {
      const glm::vec4 color = job_.plane_color(x, y);
      return glm::vec4(setup_.tone_map.radiance(glm::min(glm::vec3(color) / color.w, 1.0F)), 0);
    };
    return xyz(per_lane(lanes, radiance_at, pixels_.x, pixels_.y));
  }

  VL_LANES void follow_ray(Mask live) {
    const MarchScene& scene = job_.scene;
    const Mask in_shadow_ray = has_shadow_ray();
    const Mask on_path = live && !in_shadow_ray;
    const Mask from_camera = on_path && bounces_ == 0.0F;
    const Vec3 direction = select(in_shadow_ray, shadow_.direction, direction_);
    const Float earliest = select(from_camera && Mask(job_.grid.orthographic), Float(-INFINITY), Float(0.0F));
    const DrawnPart part = drawn_part(scene, origin_, direction, earliest);
    const Mask meets = live && part.begin < part.end;
    const Float begin = select(meets, part.begin, Float(0.0F));
    const Float length = select(meets, lesser(quotient(part.end - begin, scene.step), 0x1p22F), Float(0.0F));
    Flight flight{{origin_ + direction * begin, direction, length, -1.0F, 0.0F},
                  length,
                  select(from_camera, travelled_, travelled_ + begin),
                  select(in_shadow_ray, Float(0.3F), Float(1.0F))};
    const Mask on_plane = stop_at_plane(from_camera, flight);
    VL_NO_UNROLL
    for (int i = 0; i < scene.layer_count; ++i)
      track<kAnyReading, kStreamed>(scene, i, setup_.majorants[i], random_, flight);

    const Mask passes = flight.layer < 0.0F;
    radiance_ = radiance_ + select(in_shadow_ray && passes, shadow_.light * flight.transmittance, splat(0.0F));
    shadow_.light = splat(0.0F);
    if (any(on_plane && passes)) radiance_ = radiance_ + plane_radiance(on_plane && passes);
    met_ = met_ + select(from_camera && (on_plane || !passes), Float(1.0F), Float(0.0F));
    const Mask leaves = on_path && passes && !from_camera;
    if (any(leaves)) {
      const SkyLight sky = sky_toward(setup_, leaves, direction);
      const Float weight = quotient(density_, density_ + sky.density);
      radiance_ = radiance_ + select(leaves, throughput_ * sky.radiance * weight, splat(0.0F));
    }
    throughput_ = select(on_path && passes, splat(0.0F), throughput_);
    if (any(on_path && !passes)) scatter(on_path && !passes, flight, begin);
  }

  VL_LANES Scatterer scatterer_at(Mask lanes, const Flight& flight, Vec3& point) {
    const MarchScene& scene = job_.scene;
    Int color = flight.color;
    Boundary boundary{0.0F, splat(0.0F), 0.0F};
    VL_NO_UNROLL
    for (int i = 0; i < scene.layer_count; ++i) {
      const MarchLayer& layer = scene.layers[i];
      const Mask here = lanes && flight.layer == float(i);
      if (!any(here)) continue;
      if (kAnyReading && layer.labelled()) color = select(here, label_colors(layer.paint, here, flight.level), color);
      if (setup_.surface == 0) continue;
      const Boundary own = boundary_at<kAnyReading, kStreamed>(scene, layer, here, flight, point);
      boundary = {select(here, own.steepness, boundary.steepness), select(here, own.normal, boundary.normal),
                  select(here, own.depth, boundary.depth)};
    }
    constexpr float kSurfaceSteepness = 0.04F;  // from which a collision is always a surface, at a strength of 1
    const Float square = dot(boundary.normal, boundary.normal);
    const Float chance = number(lanes, 6);
    const Mask is_surface =
        lanes && square > 1e-30F && chance * kSurfaceSteepness < boundary.steepness * setup_.surface;
    const Float length = inverse_root(select(is_surface, square, Float(1.0F)));
    const Vec3 normal = select(is_surface, boundary.normal, splat(0.0F)) *
                        select(dot(boundary.normal, direction_) > 0.0F, -length, length);
    // Light leaves a surface from its clear side, or it would collide again at once.
    point = point + normal * select(is_surface, boundary.depth + 0.5F * scene.step, Float(0.0F));
    // Only the first is glossy, since reflections of highlights are rare and bright, and would never converge.
    return {albedo_of(color), direction_, setup_.anisotropy, is_surface, is_surface && bounces_ == 0.0F, normal};
  }

  /// At the first collision it is evenly spread over the pixel's samples.
  VL_LANES Float number(Mask lanes, int dimension) {
    const Float any_number = random_.next(lanes);
    return any(lanes && bounces_ == 0.0F) ? select(bounces_ == 0.0F, random_.even(dimension), any_number) : any_number;
  }

  VL_LANES void scatter(Mask lanes, const Flight& flight, Float begin) {
    const Float distance = flight.end * job_.scene.step;
    Vec3 point = flight.ray.origin + direction_ * distance;
    const Scatterer scatterer = scatterer_at(lanes, flight, point);
    radiance_ = radiance_ + select(lanes, throughput_ * scatterer.albedo * setup_.glow, splat(0.0F));
    const Mask scatters = lanes && bounces_ < float(setup_.bounces);

    if (setup_.sun_irradiance > 0 || setup_.sky_share > 0) {
      const Float first = number(scatters, 2);
      const ShadowRay shadow = draw_shadow_ray(setup_, scatterer, scatters, first, number(scatters, 3), random_);
      shadow_ = {shadow.direction, select(scatters, throughput_ * shadow.light, splat(0.0F))};
    }
    const Float first = number(scatters, 4);
    const Vec3 leaving = scatterer.draw(first, number(scatters, 5));
    const Scatterer::Lobe lobe = scatterer.toward(leaving);
    const Vec3 left = throughput_ * lobe.value * inverse(lobe.density);
    // Russian roulette ends dim paths, and makes up for them with the others.
    const Float survival = lesser(1.0F, greatest_of(left) * 2.5F);
    const Mask survives = random_.next(scatters) < survival && scatters && lobe.density > 1e-9F;
    throughput_ = select(lanes, select(survives, left * inverse(survival), splat(0.0F)), throughput_);
    origin_ = select(lanes, point, origin_);
    direction_ = select(lanes, leaving, direction_);
    density_ = select(lanes, lobe.density, density_);
    travelled_ = select(lanes, select(bounces_ == 0.0F, Float(0.0F), travelled_ + begin + distance), travelled_);
    bounces_ = select(lanes, bounces_ + 1.0F, bounces_);
  }

  const PathJob& job_;
  const PathSetup& setup_;
  Pixels pixels_;
  PathRandom random_;

  Vec3 origin_ = splat(0.0F);
  Vec3 direction_{0.0F, 0.0F, 1.0F};
  Float density_ = 1.0F;  // with which the direction was drawn
  Vec3 throughput_ = splat(0.0F);
  Vec3 radiance_ = splat(0.0F);
  Float bounces_ = 0.0F;
  Float travelled_ = -1.0F;
  ShadowRay shadow_{direction_, splat(0.0F)};  // that is yet to be followed, from the same origin

  // Of the pixel's paths.
  Vec3 sum_ = splat(0.0F);
  Float met_ = 0.0F;
  Float squares_ = 0.0F;  // of their luminance
};

template <class Tracer>
VL_LANES void draw(const PathJob& job, const Pixels& pixels) {
  Tracer(job, pixels).draw();
}
