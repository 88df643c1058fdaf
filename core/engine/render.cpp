#include "core/engine/render.hpp"

#include <algorithm>
#include <utility>

#include "core/engine/label_masks.hpp"
#include "core/engine/march_launch.hpp"
#include "core/engine/nonfinite_layers.hpp"
#include "core/engine/own_voxels.hpp"
#include "core/engine/path_tracing.hpp"
#include "core/engine/scene_bricks.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

void draw_preview(SceneBricks& bricks, const RenderRequest& request, Film& film, const FilmView& view, const Box& rows,
                  const std::stop_token& stop) {
  const bool first_pass = film.passes == 0;
  const Detail detail = bricks.draw({first_pass && film.rows == 0, first_pass}, [&](FrameResources& resources) {
    march_part(resources, request, film, view, rows, stop);
  });
  if (!first_pass) return;
  film.detail.merge(detail);
  if (rows.end.y == request.size.y && film.detail.settled) film.detail.settled = !bricks.refine_if_room();
}

/// A copy of some of a film's sums.
struct Kept {
  template <class T>
  Kept(FrameResources& resources, T* sums, std::size_t first, std::size_t count) {
    if (sums == nullptr || count == 0) return;
    place = sums + first;
    bytes = count * sizeof(T);
    copy = resources.allocate(bytes);
    resources.backend().copy(copy.get(), place, bytes);
  }

  void restore(Backend& backend) const {
    if (copy) backend.copy(place, copy.get(), bytes);
  }

  void* place = nullptr;
  std::size_t bytes = 0;
  Buffer copy;
};

/// Draws a part again and again until its rays miss no brick. Returns false, and leaves the film as it was, where the
/// atlases cannot hold all that they need.
bool draw_until_complete(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
                         const FilmView& view, const Box& part, const std::stop_token& stop) {
  constexpr int kMostRounds = 100;  // other pictures may take the same slots
  const std::size_t first = std::size_t(part.begin.y) * request.size.x;
  const std::size_t count = film.passes == 0 ? 0 : voxel_count({request.size.x, part.size().y, 1});
  const std::array earlier{Kept(resources, view.sums, first, count), Kept(resources, view.squares, first, count)};
  // The coarse bricks that stand in for missing ones take room too, so an atlas may be full once in vain.
  for (int round = 0, times_full = 0; round < kMostRounds && times_full < 2; ++round) {
    const Detail detail =
        bricks.draw({true, true, film.coarsening, request.pixel_size <= 1},
                    [&](FrameResources& bound) { march_part(bound, request, film, view, part, stop); });
    if (detail.settled) {
      film.detail.merge(detail);
      return true;
    }
    for (const Kept& kept : earlier) kept.restore(resources.backend());
    times_full += int(!bricks.load_missing(stop));
  }
  return false;
}

/// Each level of bricks takes a round or two to find, which are far cheaper with a sixteenth of the rays.
void scout_bricks(Engine& engine, const MemoryPlan& plan, RenderRequest request, const std::stop_token& stop) {
  const glm::ivec2 size = (request.size + 3) / 4;
  request.pixel_size *= double(request.size.y) / size.y;
  request.size = size;
  request.style.path.enabled = false;
  FrameResources resources(engine);
  SceneBricks bricks(engine, request, plan);
  Film film;
  const Buffer pixels = resources.allocate(voxel_count({size, 1}) * sizeof(std::uint32_t));
  draw_until_complete(resources, bricks, request, film, {.pixels = contents<std::uint32_t>(pixels)}, {{}, {size, 1}},
                      stop);
}

/// Draws rows in parts whose bricks fit together. Each is halved across its longer side, so that few bricks are read
/// twice.
void draw_in_parts(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
                   const FilmView& view, const Box& rows, const std::stop_token& stop) {
  constexpr std::size_t kFewestPixels = 16;
  constexpr double kMostCoarsening = 0x1p40;
  for (std::vector<Box> parts{rows}; !parts.empty();) {
    const Box part = parts.back();
    parts.pop_back();
    const std::size_t pixels = voxel_count(part.size());
    if (pixels <= film.most_pixels && draw_until_complete(resources, bricks, request, film, view, part, stop)) continue;
    if (pixels > kFewestPixels) {
      film.most_pixels = std::min(film.most_pixels, std::max(pixels * 3 / 4, kFewestPixels));
      push_halves(parts, part);
      continue;
    }
    film.coarsening *= 1.5;
    if (film.coarsening > kMostCoarsening) throw OutOfMemory("there is not enough memory for the bricks along one ray");
    film.most_pixels *= 4;
    parts.push_back(part);
    if (film.passes > 0) continue;
    parts = {{{}, rows.end}};  // so that all parts have the same detail
    film.detail = {};
  }
}

/// Draws the film's next rows, up to `end_row`.
void draw_rows(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
               const FilmView& view, int end_row, const std::stop_token& stop) {
  if (film.passes == 0 && film.rows == 0) film.detail = {};
  const Box rows{{0, film.rows, 0}, {request.size.x, end_row, 1}};
  if (bricks.empty()) {
    march_part(resources, request, film, view, rows, stop);
  } else if (request.preview) {
    draw_preview(bricks, request, film, view, rows, stop);
  } else {
    draw_in_parts(resources, bricks, request, film, view, rows, stop);
  }
  film.rows = end_row;
}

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

/// Calls `draw` with a target that kernels can reach, and sees that what it holds arrives in `target`.
template <class Draw>
void draw_into(FrameResources& resources, Target target, glm::ivec2 size, Draw draw) {
  const bool copies =
      target.depths != nullptr && !target.on_device && resources.backend().kind() == BackendChoice::Cuda;
  const std::size_t count = voxel_count({size, 1});
  resources.draw_into(target, size, [&](std::uint32_t* pixels) {
    float* depths = copies ? resources.scratch<float>(count) : target.depths;
    draw(Target{pixels, true, depths});
    if (copies) resources.backend().copy(target.depths, depths, count * sizeof(float));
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
    draw_into(resources, target, request.size, [&](Target reachable) {
      const FilmView direct{nullptr, reachable.depths, reachable.pixels, request.scene.background};
      if (!empty) return draw_rows(resources, bricks, request, film, direct, extent.y, stop);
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
  draw_rows(resources, bricks, request, film, view, film.rows + std::min(extent.y - film.rows, most_rows), stop);
  if (film.rows < extent.y) return false;
  if (traced) {
    film.converged = film.passes + 1 >= pass_count(request) || has_converged(resources, request, film);
    if (!film.converged && !film.shows_every_pass) return true;
    draw_into(resources, target, request.size,
              [&](Target reachable) { resolve_paths(resources, request, film, reachable, stop); });
  } else if (one_pass) {
    backend.copy(target.pixels, view.pixels, count * sizeof(std::uint32_t));
    if (view.depths != nullptr) backend.copy(target.depths, view.depths, count * sizeof(float));
  } else {
    draw_into(resources, target, request.size, [&](Target reachable) {
      view.pixels = reachable.pixels;
      backend.run({ResolveJob{extent, view, reachable.depths}}, stop);
    });
  }
  return true;
}

/// The request as it is drawn. Paths take no steps, and spread over their pixels by themselves; what is left of the
/// marcher's settings is for the denoiser's guide.
RenderRequest as_drawn(Engine& engine, const RenderRequest& asked, const std::stop_token& stop = {}) {
  RenderRequest request = with_label_masks(engine, with_nonfinite_layers(engine, asked, stop));
  RenderStyle& style = request.style;
  if (style.path.enabled) {
    style.light = {};
    style.step = RenderStyle{}.step;
    style.jitter = style.shadows = style.occlusion = false;
    style.marching = Marching::Quick;
    style.key_light = {};
  }
  return request;
}

void draw_all_passes(Engine& engine, const RenderRequest& request, Film& film, Target target,
                     const Progress& progress) {
  FrameResources resources(engine);
  const int passes = pass_count(request);
  film.shows_every_pass = false;
  draw_into(resources, target, request.size, [&](Target reachable) {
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

std::vector<TextureKey> slow_textures(Engine& engine, const RenderRequest& asked) {
  const RenderRequest request = as_drawn(engine, asked);
  const MemoryPlan plan(engine, resident_layers(request.scene), request.scene.sampler.filter, request.size);
  std::vector<TextureKey> slow;
  for (const Layer* layer : visible_layers(request.scene)) {
    if (plan.is_slow(*layer)) slow.push_back(texture_key(engine.backend(), *layer));
  }
  return slow;
}

void load_slow_textures(Engine& engine, const RenderRequest& asked, const Progress& progress) {
  const RenderRequest request = as_drawn(engine, asked, progress.stop);
  const Sampler& sampler = request.scene.sampler;
  with_plan(engine, resident_layers(request.scene), sampler.filter, request.size, progress,
            [&](FrameResources& resources, const MemoryPlan& plan) {
              for (const Layer* layer : visible_layers(request.scene)) {
                if (plan.is_slow(*layer)) resources.field(*layer, marching_sampler(*layer, sampler));
              }
            });
}

void load_bricks(Engine& engine, const RenderRequest& asked, bool retries, const std::stop_token& stop) {
  const RenderRequest request = as_drawn(engine, asked, stop);
  const MemoryPlan plan(engine, resident_layers(request.scene), request.scene.sampler.filter, request.size);
  SceneBricks(engine, request, plan, SceneBricks::Atlases::Found).load_wanted(retries, stop);
}

}  // namespace voxloupe
