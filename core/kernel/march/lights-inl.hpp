// The sky and the sun. The sun is found only by shadow rays. The sky is found by paths that leave, and its bright parts
// by shadow rays too; the balance heuristic weighs the two (Veach and Guibas, 1995).

struct SkyLight {
  Vec3 radiance;
  Float density;  // with which a shadow ray would go there
};

VL_LANES SkyLight sky_texel(const PathSetup& setup, Mask wanted, Float texel) {
  const auto load = [&](float index) { return setup.sky.texels[WholeNumber(index).integer]; };
  const Vec4 found = per_lane(wanted, load, texel);
  return {xyz(found) * setup.sky.radiance, found.w * setup.sky_share};
}

VL_LANES SkyLight sky_toward(const PathSetup& setup, Mask wanted, const Vec3& direction) {
  const SkyMap& sky = setup.sky;
  const glm::vec2 size = sky.size;
  if (sky.size.y == 1) return {broadcast(glm::vec3(sky.texels[0]) * sky.radiance), 0.0F};
  const Vec3 own = sky.from_scene * direction;
  const Float row = Whole(limited((0.5F - 0.5F * own.z) * size.y, size.y - 1)).value;
  const Float column = Whole(limited((phase_of(own.x, own.y) * 0.15915494F + 0.5F) * size.x, size.x - 1)).value;
  return sky_texel(setup, wanted, row * size.x + column);
}

/// Where a shadow ray goes, and what it adds for each unit of throughput if nothing is in its way.
struct ShadowRay {
  Vec3 direction;
  Vec3 light;
};

VL_LANES ShadowRay draw_shadow_ray(const PathSetup& setup, const Scatterer& scatterer, Mask wanted, Float first,
                                   Float second, PathRandom& random) {
  const Vec3 to_sun = around(broadcast(setup.to_sun), mix(1.0F, setup.sun_cosine, first), second);
  if (setup.sky_share == 0) return {to_sun, scatterer.toward(to_sun).value * setup.sun_irradiance};

  const SkyMap& sky = setup.sky;
  const glm::vec2 size = sky.size;
  const Mask to_sky = random.next(wanted) < setup.sky_share;
  const Float texel = to_float(load_word(sky.picks, Whole(first * float(SkyMap::kPicks)).integer));
  const Float row = Whole((texel + 0.5F) * (1 / size.x)).value;
  const Float height = 1.0F - (row + random.next(wanted)) * (2 / size.y);
  const Float angle = ((texel - row * size.x + second) * (1 / size.x) - 0.5F) * 6.2831853F;
  const Float radius = root_of(1.0F - height * height);
  const Vec3 own{radius * cos_of(angle), radius * sin_of(angle), height};
  const Vec3 direction = select(to_sky, transposed_times(sky.from_scene, own), to_sun);
  const SkyLight picked = sky_texel(setup, wanted && to_sky, texel);
  const Scatterer::Lobe lobe = scatterer.toward(direction);
  const float sun = setup.sky_share < 1 ? setup.sun_irradiance / (1 - setup.sky_share) : 0;
  return {direction, lobe.value * select(to_sky, picked.radiance * inverse(picked.density + lobe.density), splat(sun))};
}
