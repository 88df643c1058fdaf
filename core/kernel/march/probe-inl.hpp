// ProbeJob, for the probes whose numbers are in the lanes.

template <class Marcher>
VL_LANES void draw(const ProbeJob& job, const Pixels& probes) {
  const MarchScene& scene = job.scene;
  const Vec4 point = per_lane(
      probes.inside, [&](float probe) { return job.point(probe); }, probes.x);
  const auto heading_of = [&](float probe, float x, float y, float z) { return job.heading(probe, {x, y, z}); };
  const Vec4 heading = per_lane(probes.inside, heading_of, probes.x, point.x, point.y, point.z);
  const Ray ray = clip_ray(scene, xyz(point), xyz(heading), -job.lead_in * scene.step, heading.w);
  const Float reached = floor(dot(xyz(point) - ray.origin, ray.direction) / scene.step) + 1.0F;
  const Float end = select(point.w > 0.0F, lesser(reached, ray.count), Float(0.0F));
  const Float first = greater(end - ProbeJob::kSamples, 0.0F);
  Float alpha_before = 0.0F;
  // The lead-in takes the first turn, which keeps one copy of the marcher in the code.
  VL_NO_UNROLL
  for (int turn = -1; turn < job.quality_count; ++turn) {
    const MarchQuality quality = turn < 0 ? MarchQuality{Normals::None, false, 0} : job.qualities[turn];
    Composite composite = empty_composite(kOpaque, kOpaque);
    composite.alpha = alpha_before;
    Marcher(scene, &quality, ray, turn < 0 ? Float(0.0F) : first).advance(turn < 0 ? first : end, composite);
    if (turn < 0) {
      alpha_before = composite.alpha;
      continue;
    }
    const auto keep = [&](float probe, float red, float green, float blue, float alpha) {
      return job.colors[turn * job.extent.x + int(probe)] = {red, green, blue, alpha};
    };
    per_lane(probes.inside, keep, probes.x, composite.color.x, composite.color.y, composite.color.z,
             composite.alpha - alpha_before);
  }
}
