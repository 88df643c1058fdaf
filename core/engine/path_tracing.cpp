#include "core/engine/path_tracing.hpp"

#include "core/engine/march_launch.hpp"
#include "core/engine/skipping_maps.hpp"
#include "core/engine/sky_map.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

int most_samples(const PathStyle& style) { return style.samples > 0 ? style.samples : 1024; }
int after_pass(int samples) { return samples + std::clamp(samples / 2, 1, 32); }

ToneMap tone_map_of(const PathStyle& style) { return {float(std::exp2(style.exposure))}; }

PathSetup make_setup(FrameResources& resources, const PathStyle& style, const CameraFrame& camera,
                     const std::vector<PreparedLayer>& layers) {
  const std::shared_ptr<PreparedSky> sky = prepare_sky(resources, style.sky);
  const bool turns = style.sky.kind == SkyKind::Studio && !style.sky.image;
  const double sky_irradiance = sky->picked_irradiance * style.sky.radiance / 2;  // paths find it too
  const Sun& sun = style.sun;
  PathSetup setup{.sky = {sky->size, contents<glm::vec4>(sky->texels), contents<std::uint32_t>(sky->picks),
                          turns ? glm::transpose(glm::dmat3(camera.right, camera.forward, camera.up)) : glm::dmat3(1),
                          float(style.sky.radiance)},
                  .to_sun = sun.follows_camera ? camera.from_eye(sun.azimuth, sun.elevation)
                                               : direction_of(sun.azimuth, sun.elevation),
                  .sun_cosine = float(std::cos(glm::radians(sun.width / 2))),
                  .sun_irradiance = float(sun.irradiance),
                  .sky_share = sky_irradiance > 0 ? float(sky_irradiance / (sky_irradiance + sun.irradiance)) : 0,
                  .bounces = style.bounces,
                  .anisotropy = std::abs(style.anisotropy) > 0.01 ? float(style.anisotropy) : 0,
                  .surface = float(style.surface),
                  .glow = float(style.glow),
                  .tone_map = tone_map_of(style),
                  .seed = scramble(style.seed)};
  std::ranges::transform(layers, setup.majorants,
                         [&](const PreparedLayer& layer) { return macrocell_majorants(resources, layer); });
  return setup;
}

PathSums sums_of(const RenderRequest& request, const Film& film) {
  return {{request.size, 1},
          contents<glm::vec4>(film.colors.buffer),
          contents<float>(film.squares.buffer),
          float(samples_in(request.style.path, film.passes + 1))};
}

}  // namespace

int samples_in(const PathStyle& style, int passes) {
  int samples = 0;
  for (int pass = 0; pass < passes; ++pass) samples = after_pass(samples);
  return std::min(samples, most_samples(style));
}

int path_pass_count(const PathStyle& style) {
  int passes = 0;
  for (int samples = 0; samples < most_samples(style); samples = after_pass(samples)) ++passes;
  return passes;
}

void trace_part(FrameResources& resources, const RenderRequest& request, const Viewpoint& viewpoint,
                const std::vector<PreparedLayer>& layers, const MarchBand& band, Film& film,
                const std::stop_token& stop) {
  // No launch may last long, since a display's driver resets a GPU that is held for seconds.
  constexpr double kCollisionsPerLaunch = 1 << 27;
  const PathStyle& style = request.style.path;
  const int first = samples_in(style, film.passes);
  const int count = samples_in(style, film.passes + 1) - first;
  if (film.passes == 0) {
    CompositeJob guide{band};
    guide.film = {at_least<glm::vec4>(resources, film.guide, voxel_count({request.size, 1})) +
                      linear_index({band.corner, 0}, {request.size, 1}),
                  band.film.depths};
    resources.backend().run({guide}, stop);
  }
  const std::vector setup{make_setup(resources, style, viewpoint.camera, layers)};
  const auto* reachable = contents<PathSetup>(resources.upload(setup));
  const double per_pixel = double(count) * (style.bounces + 2) * band.scene.layer_count;
  for_each_band(band, {{}, band.extent}, kCollisionsPerLaunch / per_pixel, [&](const MarchBand& rows) {
    resources.backend().run({PathJob{rows, reachable, first, count}}, stop);
  });
}

bool has_converged(FrameResources& resources, const RenderRequest& request, const Film& film) {
  constexpr float kFewestSamples = 32;
  constexpr unsigned kNoisyAmong = 4;  // one pixel in so many may be left to the denoiser
  const PathSums paths = sums_of(request, film);
  if (request.style.path.samples > 0 || paths.samples < kFewestSamples) return false;
  const NoiseJob job{(paths.size - 1) / NoiseJob::kStride + 1, paths, tone_map_of(request.style.path),
                     resources.scratch<unsigned>(2)};
  resources.backend().fill(job.counts, 0, 2 * sizeof(unsigned));
  resources.backend().run({job});
  const std::vector<unsigned> counts = resources.download(job.counts, 2);
  return counts[1] * kNoisyAmong <= counts[0];
}

void resolve_paths(FrameResources& resources, const RenderRequest& request, Film& film, Target target,
                   const std::stop_token& stop) {
  Backend& backend = resources.backend();
  const PathStyle& style = request.style.path;
  const PathSums paths = sums_of(request, film);
  const std::size_t count = voxel_count(paths.size);
  Estimates estimates{at_least<glm::vec4>(resources, film.radiance, count), resources.scratch<float>(count)};
  backend.run({EstimateJob{paths.size, paths, estimates}}, stop);
  const auto* depths = contents<float>(film.depths.buffer);
  if (style.denoise) {
    const RayGrid grid = make_ray_grid(request, place_viewpoint(request), 0);
    const float pixel = glm::length(grid.right);
    DenoiseJob job{paths.size,
                   1,
                   estimates,
                   {resources.scratch<glm::vec4>(count), resources.scratch<float>(count)},
                   contents<glm::vec4>(film.guide.buffer),
                   depths,
                   grid.orthographic ? pixel * grid.unit : 0,
                   grid.orthographic ? 0 : pixel};
    // An even number of levels ends in the film's own plane.
    for (; job.spacing <= 8; job.spacing *= 2) {
      backend.run({job}, stop);
      std::swap(job.from, job.to);
    }
  }
  backend.run({ToneMapJob{paths.size, estimates.means, tone_map_of(style), request.scene.background, target.pixels,
                          depths, target.depths}},
              stop);
}

}  // namespace voxloupe
