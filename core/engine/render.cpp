#include "core/engine/render.hpp"

#include <algorithm>
#include <utility>

#include "core/engine/own_voxels.hpp"
#include "core/engine/scene_bricks.hpp"

namespace voxloupe {
namespace {

/// The most fetches that one launch could take if nothing were skipped, which is one or two seconds on a small
/// GPU. A display's driver resets a GPU that is held for several. Each launch ends by waiting for its slowest rays.
constexpr double kFetchesPerLaunch = 0x1p36;

bool has_shadows(const RenderRequest& request) {
  return (request.style.shadows || request.style.occlusion) && !is_projection(request);
}

template <class T>
T* at_least(FrameResources& resources, Film::Plane& plane, std::size_t count) {
  if (plane.bytes < count * sizeof(T)) {
    plane = {};
    plane = {resources.allocate(count * sizeof(T)), count * sizeof(T)};
  }
  return contents<T>(plane.buffer);
}

template <class T>
T* moved_on(T* pointer, std::size_t count) {
  return pointer == nullptr ? nullptr : pointer + count;
}

/// With its normal, and as if every sample took one.
double most_fetches_per_sample(const MarchLayer& layer, Normals normals) {
  const double value = fetches_per_sample(layer);
  if (layer.mode == RenderMode::Mip || normals == Normals::None || normals == Normals::Stored) return value;
  return value + 6 * (normals == Normals::Filtered ? value : layer.channels_read());
}

int rows_per_launch(const MarchBand& pass, bool shadows) {
  constexpr double kShadowedPixels = 0x1p22;  // each of which takes 20 bytes while its band is drawn
  double fetches = 0;
  for (int i = 0; i < pass.scene.layer_count; ++i) {
    const MarchLayer& layer = pass.scene.layers[i];
    const glm::vec3 diagonal = glm::inverse(layer.box.from_scene) * layer.box.size;
    fetches +=
        glm::length(diagonal) / pass.scene.step * most_fetches_per_sample(layer, pass.scene.qualities[i].normals);
  }
  const double pixels = kFetchesPerLaunch / (fetches * (pass.plain ? 4 : 1) * (shadows ? 3 : 1));
  return int(std::clamp((shadows ? std::min(pixels, kShadowedPixels) : pixels) / pass.extent.x, 16.0, 0x1p30));
}

/// Some rows of a whole pass.
MarchBand band_of(MarchBand pass, int first_row, int rows) {
  const std::size_t skipped = std::size_t(first_row) * pass.extent.x;
  pass.extent.y = rows;
  pass.first_row = first_row;
  pass.plane_image = moved_on(pass.plane_image, skipped);
  pass.film.sums = moved_on(pass.film.sums, skipped);
  pass.film.depths = moved_on(pass.film.depths, skipped);
  pass.film.pixels = moved_on(pass.film.pixels, skipped);
  return pass;
}

void draw_with_shadows(FrameResources& resources, const RenderStyle& style, const Viewpoint& viewpoint,
                       const MarchBand& band, const std::stop_token& stop) {
  const Buffer colors = resources.allocate(voxel_count(band.extent) * sizeof(glm::vec4));
  const Buffer depths = resources.allocate(voxel_count(band.extent) * sizeof(float));
  CompositeJob unshadowed{band};
  unshadowed.film = {contents<glm::vec4>(colors), contents<float>(depths)};
  resources.backend().run({unshadowed}, stop);
  const CameraFrame& camera = viewpoint.camera;
  ShadowJob shadows{band,
                    unshadowed.film.sums,
                    unshadowed.film.depths,
                    glm::normalize(0.7 * camera.up - 0.55 * camera.right - camera.forward),
                    style.shadows ? 0.45F : 0,
                    style.occlusion ? 0.6F : 0,
                    float(0.12 * viewpoint.diagonal)};
  for (MarchQuality& quality : shadows.scene.qualities) quality.normals = Normals::None;
  resources.backend().run({shadows}, stop);
}

/// Draws the film's next rows, up to `end_row`.
void draw_bands(FrameResources& resources, const RenderRequest& request, Film& film, const FilmView& view, int end_row,
                const std::stop_token& stop) {
  Backend& backend = resources.backend();
  const Viewpoint viewpoint = place_viewpoint(request);
  MarchBand pass{.extent = {request.size, 1},
                 .plain = request.style.marching == Marching::Plain,
                 .film = view,
                 .grid = make_ray_grid(request, viewpoint, film.passes),
                 .scene = prepare_scene(resources, request, viewpoint)};
  if (request.style.show_plane && viewpoint.has_plane) {
    auto* pixels = at_least<std::uint32_t>(resources, film.plane_image, voxel_count(pass.extent));
    pass.plane_image = pixels;
    if (film.rows == 0 || pass.scene.streamed) {
      SliceJob image = make_plane_image_job(resources, request, viewpoint.plane, pass.grid);
      image.pixels = pixels;
      const glm::ivec3 rows(request.size.x, end_row - film.rows, 1);
      backend.run(pass.scene.streamed ? Job{BrickedSliceJob{rows, film.rows, image}} : Job{image}, stop);
    }
  }
  for (const int most = rows_per_launch(pass, has_shadows(request)); film.rows < end_row;) {
    const MarchBand band = band_of(pass, film.rows, std::min(most, end_row - film.rows));
    if (is_projection(request)) {
      backend.run({make_project_job(band)}, stop);
    } else if (has_shadows(request)) {
      draw_with_shadows(resources, request.style, viewpoint, band, stop);
    } else {
      backend.run({CompositeJob{band}}, stop);
    }
    film.rows += band.extent.y;
  }
}

void draw_preview(SceneBricks& bricks, const RenderRequest& request, Film& film, const FilmView& view, int end_row,
                  const std::stop_token& stop) {
  const bool first_pass = film.passes == 0;
  const Detail detail = bricks.draw({first_pass && film.rows == 0, first_pass}, [&](FrameResources& resources) {
    draw_bands(resources, request, film, view, end_row, stop);
  });
  if (!first_pass) return;
  film.detail.merge(detail);
  if (film.rows == request.size.y && film.detail.settled) film.detail.settled = !bricks.refine_if_room();
}

/// Draws rows again and again until their rays miss no brick. Returns false, and leaves the film as it was, where the
/// atlases cannot hold all that they need.
bool draw_until_complete(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
                         const FilmView& view, int end_row, const std::stop_token& stop) {
  constexpr int kMostRounds = 100;  // other pictures may take the same slots
  const int first_row = film.rows;
  glm::vec4* const sums = moved_on(film.passes > 0 ? view.sums : nullptr, std::size_t(first_row) * request.size.x);
  const std::size_t sum_bytes =
      sums == nullptr ? 0 : voxel_count({request.size.x, end_row - first_row, 1}) * sizeof(glm::vec4);
  const Buffer earlier_sums = resources.allocate(sum_bytes);
  if (sums != nullptr) resources.backend().copy(earlier_sums.get(), sums, sum_bytes);
  // The coarse bricks that stand in for missing ones take room too, so an atlas may be full once in vain.
  for (int round = 0, times_full = 0; round < kMostRounds && times_full < 2; ++round) {
    const Detail detail =
        bricks.draw({true, true, film.coarsening, request.pixel_size <= 1},
                    [&](FrameResources& bound) { draw_bands(bound, request, film, view, end_row, stop); });
    if (detail.settled) {
      film.detail.merge(detail);
      return true;
    }
    film.rows = first_row;
    if (sums != nullptr) resources.backend().copy(sums, earlier_sums.get(), sum_bytes);
    times_full += int(!bricks.load_missing(stop));
  }
  return false;
}

/// Each level of bricks takes a round or two to find, which are far cheaper with a sixteenth of the rays.
void scout_bricks(Engine& engine, const MemoryPlan& plan, RenderRequest request, const std::stop_token& stop) {
  const glm::ivec2 size = (request.size + 3) / 4;
  request.pixel_size *= double(request.size.y) / size.y;
  request.size = size;
  FrameResources resources(engine);
  SceneBricks bricks(engine, request, plan);
  Film film;
  const Buffer pixels = resources.allocate(voxel_count({size, 1}) * sizeof(std::uint32_t));
  draw_until_complete(resources, bricks, request, film, {.pixels = contents<std::uint32_t>(pixels)}, size.y, stop);
}

/// As draw_bands, for any layers.
void draw_rows(FrameResources& resources, SceneBricks& bricks, const RenderRequest& request, Film& film,
               const FilmView& view, int end_row, const std::stop_token& stop) {
  constexpr double kMostCoarsening = 0x1p40;
  if (film.passes == 0 && film.rows == 0) film.detail = {};
  if (bricks.empty()) return draw_bands(resources, request, film, view, end_row, stop);
  if (request.preview) return draw_preview(bricks, request, film, view, end_row, stop);
  while (film.rows < end_row) {
    const int rows = std::min(film.most_rows, end_row - film.rows);
    if (draw_until_complete(resources, bricks, request, film, view, film.rows + rows, stop)) continue;
    film.most_rows = std::max(rows / 2, 1);
    if (rows > 1) continue;
    film.coarsening *= 1.5;
    if (film.coarsening > kMostCoarsening) throw OutOfMemory("there is not enough memory for the bricks along one ray");
    if (film.passes > 0) continue;
    film.rows = 0;  // so that all rows have the same detail
    film.most_rows = 4;
    film.detail = {};
  }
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
  const bool one_pass = pass_count(request) == 1;
  if (empty || (one_pass && film.rows == 0 && most_rows >= extent.y)) {
    draw_into(resources, target, request.size, [&](Target reachable) {
      const FilmView direct{nullptr, reachable.depths, reachable.pixels, request.scene.background};
      if (!empty) return draw_rows(resources, bricks, request, film, direct, extent.y, stop);
      film.detail = {};
      // Rays through no layers leave the background.
      backend.run({ProjectJob{MarchBand{.extent = extent, .film = direct, .scene = {.step = 1}}}}, stop);
    });
    return true;
  }

  FilmView view{.sums = one_pass ? nullptr : at_least<glm::vec4>(resources, film.colors, count),
                .depths = target.depths != nullptr ? at_least<float>(resources, film.depths, count) : nullptr,
                .pixels = one_pass ? at_least<std::uint32_t>(resources, film.colors, count) : nullptr,
                .background = request.scene.background,
                .passes_before = film.passes};
  draw_rows(resources, bricks, request, film, view, film.rows + std::min(extent.y - film.rows, most_rows), stop);
  if (film.rows < extent.y) return false;
  if (one_pass) {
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

}  // namespace

int pass_count(const RenderRequest& request) {
  return request.style.jitter || has_shadows(request) ? kRefinementPasses : 1;
}

bool render_pass(Engine& engine, const RenderRequest& request, Film& film, Target target, const std::stop_token& stop,
                 int most_rows) {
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

Detail render(Engine& engine, const RenderRequest& request, Target target, const std::stop_token& stop) {
  FrameResources resources(engine);
  Film film;
  draw_into(resources, target, request.size, [&](Target reachable) {
    while (film.passes < pass_count(request)) render_pass(engine, request, film, reachable, stop);
  });
  return film.detail;
}

void prepare_render(Engine& engine, const RenderRequest& request, const Progress& progress) {
  if (visible_layers(request.scene).empty()) return;
  with_bricks(engine, request, progress, [&](FrameResources& resources, const MemoryPlan&, SceneBricks& bricks) {
    const auto prepare = [&](FrameResources& bound) { prepare_scene(bound, request, place_viewpoint(request)); };
    if (bricks.empty()) return prepare(resources);
    if (request.preview) bricks.admit_loaded(progress.stop);
    bricks.draw({false, false}, prepare);
  });
}

std::vector<TextureKey> slow_textures(Engine& engine, const RenderRequest& request) {
  const MemoryPlan plan(engine, resident_layers(request.scene), request.scene.sampler.filter, request.size);
  std::vector<TextureKey> slow;
  for (const Layer* layer : visible_layers(request.scene)) {
    if (plan.is_slow(*layer)) slow.push_back(texture_key(engine.backend(), *layer));
  }
  return slow;
}

void load_slow_textures(Engine& engine, const RenderRequest& request, const Progress& progress) {
  const Sampler& sampler = request.scene.sampler;
  with_plan(engine, resident_layers(request.scene), sampler.filter, request.size, progress,
            [&](FrameResources& resources, const MemoryPlan& plan) {
              for (const Layer* layer : visible_layers(request.scene)) {
                if (plan.is_slow(*layer)) resources.field(*layer, marching_sampler(*layer, sampler));
              }
            });
}

void load_bricks(Engine& engine, const RenderRequest& request, bool retries, const std::stop_token& stop) {
  const MemoryPlan plan(engine, resident_layers(request.scene), request.scene.sampler.filter, request.size);
  SceneBricks(engine, request, plan, SceneBricks::Atlases::Found).load_wanted(retries, stop);
}

}  // namespace voxloupe
