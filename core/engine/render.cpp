#include "core/engine/render.hpp"

#include <algorithm>
#include <utility>

#include "core/engine/drawn_request.hpp"
#include "core/engine/film_rows.hpp"
#include "core/engine/march_launch.hpp"
#include "core/engine/own_voxels.hpp"
#include "core/engine/path_tracing.hpp"
#include "core/engine/scene_bricks.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

/// Calls `work` with a FrameResources, the plan and the bricks, and again with a smaller budget while memory runs out.
template <class Work>
void with_bricks(Engine& engine, const RenderRequest& request, const Progress& progress, Work work) {
  const Sampler& sampler = request.scene.sampler;
  with_plan(engine, resident_layers(request.scene), sampler.filter, request.size, progress,
            [&](FrameResources& resources, const MemoryPlan& plan) {
              SceneBricks bricks(engine, request, plan);
              // Others should not wait for the atlases while a whole texture is uploaded.
              for (const Layer* layer : visible_layers(request.scene)) {
                if (!bricks.empty() && !bricks.streams(*layer))
                  resources.field(*layer, marching_sampler(*layer, sampler));
              }
              work(resources, plan, bricks);
            });
}

bool draw_step(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film, Target target,
               const std::stop_token& stop, int most_rows) {
  Backend& backend = resources.backend();
  const glm::ivec3 extent(request.size, 1);
  const std::size_t count = voxel_count(extent);
  const bool empty = visible_layers(request.scene).empty();
  const bool traced = request.style.path.enabled;
  const bool one_pass = pass_count(request) == 1 && !traced;
  if (empty || (one_pass && film.rows == 0 && most_rows >= extent.y)) {
    resources.draw_into(target, request.size, [&](Target reachable) {
      const FilmView direct{nullptr, reachable.depths, reachable.pixels, request.scene.background};
      if (!empty) return fill_rows(resources, bricks, request, film, direct, extent.y, stop);
      film.detail = {};
      film.converged = true;
      // Rays through no layers leave the background.
      backend.run(
          {ProjectJob{MarchBand{.extent = extent, .row_length = extent.x, .film = direct, .scene = {.step = 1}}}},
          stop);
    });
    return true;
  }

  FilmView view{.sums = one_pass ? nullptr : at_least<glm::vec4>(resources, film.colors, count),
                .depths = target.depths != nullptr || traced ? at_least<float>(resources, film.depths, count) : nullptr,
                .pixels = one_pass ? at_least<std::uint32_t>(resources, film.colors, count) : nullptr,
                .background = request.scene.background,
                .passes_before = film.passes,
                .squares = traced ? at_least<float>(resources, film.squares, count) : nullptr};
  fill_rows(resources, bricks, request, film, view, film.rows + std::min(extent.y - film.rows, most_rows), stop);
  if (film.rows < extent.y) return false;
  if (traced) {
    film.converged = film.passes + 1 >= pass_count(request) || has_converged(resources, request, film);
    if (!film.converged && !film.shows_every_pass) return true;
    resources.draw_into(target, request.size,
                        [&](Target reachable) { resolve_paths(resources, request, film, reachable, stop); });
  } else if (one_pass) {
    backend.copy(target.pixels, view.pixels, count * sizeof(std::uint32_t));
    if (view.depths != nullptr) backend.copy(target.depths, view.depths, count * sizeof(float));
  } else {
    resources.draw_into(target, request.size, [&](Target reachable) {
      view.pixels = reachable.pixels;
      backend.run({ResolveJob{extent, view, reachable.depths}}, stop);
    });
  }
  return true;
}

void draw_all_passes(Engine& engine, const RenderRequest& request, Film& film, Target target,
                     const Progress& progress) {
  FrameResources resources(engine);
  const int passes = pass_count(request);
  film.shows_every_pass = false;
  resources.draw_into(target, request.size, [&](Target reachable) {
    while (film.passes < passes && !film.converged) {
      render_pass(engine, request, film, reachable, progress.stop);
      progress.report(double(sample_count(request, film.passes)) / sample_count(request, passes));
    }
  });
}

}  // namespace

int sample_count(const RenderRequest& request, int passes) {
  return request.style.path.enabled ? samples_in(request.style.path, passes) : passes;
}

int pass_count(const RenderRequest& request) {
  if (request.style.path.enabled) return path_pass_count(request.style.path);
  return request.style.jitter || has_shadows(request) ? kRefinementPasses : 1;
}

bool render_pass(Engine& engine, const RenderRequest& asked, Film& film, Target target, const std::stop_token& stop,
                 int most_rows) {
  const RenderRequest request = as_drawn(engine, asked, stop);
  bool complete = false;
  bool retrying = false;
  with_bricks(engine, request, {stop}, [&](FrameResources& resources, const MemoryPlan& plan, SceneBricks& bricks) {
    if (std::exchange(retrying, true)) film.restart();
    if (!request.preview && !bricks.empty() && film.passes == 0 && film.rows == 0 && bricks.has_moved())
      scout_bricks(engine, plan, request, stop);
    complete = draw_step(resources, bricks, request, film, target, stop, std::max(most_rows, 1));
  });
  if (complete) {
    film.rows = 0;
    ++film.passes;
  }
  return complete;
}

Detail render(Engine& engine, const RenderRequest& request, Target target, const Progress& progress) {
  Film film;
  draw_all_passes(engine, request, film, target, progress);
  return film.detail;
}

Detail render_radiance(Engine& engine, const RenderRequest& request, std::vector<glm::vec3>& radiance,
                       const Progress& progress) {
  FrameResources resources(engine);
  const std::size_t count = voxel_count({request.size, 1});
  Film film;
  draw_all_passes(engine, request, film, {resources.scratch<std::uint32_t>(count), true}, progress);
  radiance.assign(count, linear_from_srgb(request.scene.background));
  if (!film.radiance.buffer) return film.detail;
  const std::vector<glm::vec4> means = resources.download(contents<glm::vec4>(film.radiance.buffer), count);
  for (std::size_t i = 0; i < count; ++i) radiance[i] = glm::vec3(means[i]) + radiance[i] * (1 - means[i].w);
  return film.detail;
}

void prepare_render(Engine& engine, const RenderRequest& asked, const Progress& progress) {
  const RenderRequest request = as_drawn(engine, asked, progress.stop);
  if (visible_layers(request.scene).empty()) return;
  with_bricks(engine, request, progress, [&](FrameResources& resources, const MemoryPlan&, SceneBricks& bricks) {
    const auto prepare = [&](FrameResources& bound) { prepare_scene(bound, request, place_viewpoint(request)); };
    if (bricks.empty()) return prepare(resources);
    if (request.preview) bricks.load_first(progress.stop);
    bricks.draw({false, false}, prepare);
  });
}

}  // namespace voxloupe
