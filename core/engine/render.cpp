#include "core/engine/render.hpp"

#include <algorithm>

#include "core/engine/pace.hpp"
#include "core/engine/slice_job.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

constexpr double kShortestStep = 0.01;

/// A request's camera and plane in scene space.
struct Staging {
  SceneSpace space;
  CameraFrame camera;
  SlicePlane plane;
  bool has_plane;
  double diagonal;
};

/// Spacings that differ a thousandfold would make rays of millions of samples. Opacities allow for the longer step.
double shortest_unit(const Volume& volume) {
  const glm::dvec3 dims = volume.layout.dims;
  return box_diagonal(volume) / std::max(4096.0, 16 * (dims.x + dims.y + dims.z));
}

Staging stage_request(const RenderRequest& request) {
  const Volume& base = request.scene.layers.front().volume;
  double unit = HUGE_VAL;
  for (const Layer* layer : visible_layers(request.scene))
    unit = std::min(unit, layer->volume.geometry.smallest_spacing());
  for (const Layer* layer : visible_layers(request.scene)) unit = std::max(unit, shortest_unit(layer->volume));
  const SceneSpace space{box_center(base), unit};
  const glm::dmat4 scene_from_world = glm::inverse(space.world_from_scene());
  CameraFrame camera = place_camera(request.camera, base);
  camera.eye = transform_point(scene_from_world, camera.eye);
  camera.target_distance /= unit;
  camera.half_height /= unit;
  const SlicePlane plane =
      transform_plane(scene_from_world * world_from_space(base, request.scene.sampler.space), request.plane);
  return {space, camera, plane, spans_a_plane(plane), box_diagonal(base) / unit};
}

/// The first pass goes through the pixels' centres, and later ones spread evenly over them.
glm::dvec2 pixel_jitter(const RenderStyle& style, int pass) {
  return style.jitter ? glm::fract(0.5 + double(pass) * glm::dvec2(0.7548776662, 0.5698402910)) - 0.5 : glm::dvec2(0);
}

RayGrid make_ray_grid(const RenderRequest& request, const CameraFrame& camera, int pass) {
  const double pixel = 2 * camera.half_height / request.size.y / (camera.orthographic ? 1 : camera.target_distance);
  return {.eye = camera.eye,
          .forward = camera.forward,
          .right = camera.right * pixel,
          .down = -camera.up * pixel,
          .to_offset = 0.5 - glm::dvec2(request.size) / 2.0 + pixel_jitter(request.style, pass),
          .orthographic = camera.orthographic,
          .jitter = request.style.jitter,
          .pass = pass};
}

struct PreparedScene {
  MarchScene scene;
  bool scalar = false;  // the tracers of scalar_tracers.hpp can draw it
  int pace = 0;
};

PreparedScene prepare_march(Binder& binder, const RenderRequest& request, const Staging& staging) {
  const RenderStyle& style = request.style;
  if (!(style.step >= kShortestStep)) fail("the step must be at least {}", kShortestStep);
  glm::dmat4 crop_from_world = glm::inverse(world_from_space(request.scene.layers.front().volume, Space::Normalized));
  crop_from_world[3] -= glm::dvec4(style.crop_low, 0);
  MarchScene scene{.step = float(style.step),
                   .light = style.light,
                   .shaded = style.light.diffuse != 0 || style.light.specular != 0,
                   .cropped = style.cropped(),
                   .crop = staging.space.box(crop_from_world, glm::max(style.crop_high - style.crop_low, 0.0)),
                   .cut = style.cut_at_plane && staging.has_plane};
  if (staging.has_plane) {
    const CameraFrame& camera = staging.camera;
    glm::dvec3 normal = glm::normalize(glm::cross(staging.plane.x_delta, staging.plane.y_delta));
    if (glm::dot(normal, camera.orthographic ? -camera.forward : camera.eye - staging.plane.center) < 0)
      normal = -normal;
    scene.plane = glm::dvec4(normal, -glm::dot(normal, staging.plane.center));
  }
  PreparedLayer last;
  for (const Layer* layer : visible_layers(request.scene)) {
    last = prepare_layer(binder, *layer, request, staging.space);
    scene.layers[scene.layer_count++] = last.march;
  }
  const Field& field = last.march.field;
  const bool scalar = style.marching == Marching::Quick && scene.layer_count == 1 && field.is_scalar() &&
                      field.filter == Filter::Linear && !field.texture.normalized &&
                      last.march.table.knots == nullptr &&
                      (style.mode != RenderMode::Iso || last.march.paint.opacity == 1);
  const int pace = scalar && style.mode == RenderMode::Dvr ? choose_pace(binder, scene, last) : 0;
  return {scene, scalar, pace};
}

/// The slice plane as the camera sees it.
SliceJob make_sheet_job(Binder& binder, const RenderRequest& request, const SlicePlane& plane, const RayGrid& grid) {
  SliceJob job = make_slice_job(binder, {.scene = request.scene, .plane = request.plane, .size = request.size});
  job.background = glm::vec4(0);
  job.projected = true;
  const glm::dvec2 jitter = pixel_jitter(request.style, grid.pass);
  const glm::dvec3 shift = glm::dvec3(grid.right) * jitter.x + glm::dvec3(grid.down) * jitter.y;
  const glm::dvec3 to_center = plane.center - glm::dvec3(grid.eye);
  const glm::dvec3 forward = grid.forward;
  glm::dmat3 homography =
      glm::inverse(glm::dmat3(plane.x_delta, plane.y_delta, grid.orthographic ? forward : to_center)) *
      glm::dmat3(grid.right, grid.down, shift + (grid.orthographic ? -to_center : forward));
  if (grid.orthographic) {
    for (int column = 0; column < 3; ++column) homography[column].z = column == 2 ? 1 : 0;
  }
  job.plane_from_picture = homography;
  return job;
}

/// Calls `function` with the tracer that draws a scene, and the one that casts its shadows.
template <class Function>
void with_tracers(RenderMode mode, const PreparedScene& prepared, Function function) {
  if (mode == RenderMode::Mip) return prepared.scalar ? function(ScalarMip{}, nullptr) : function(LayersMip{}, nullptr);
  if (mode == RenderMode::Iso) {
    return prepared.scalar ? function(ScalarIso{}, ScalarIso{}) : function(LayersIso{}, LayersIso{});
  }
  if (!prepared.scalar) return function(LayersDvr{}, LayersDvr{});
  [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    ((kIndex == prepared.pace ? function(ScalarDvr<kIndex>{}, ScalarDvr<kUnlitPace>{}) : void()), ...);
  }(std::make_integer_sequence<int, kPaceCount>());
}

void draw_pass(Binder& binder, const RenderRequest& request, int pass_index, std::uint32_t* pixels,
               const glm::vec4& background, const std::stop_token& stop) {
  Backend& backend = binder.backend();
  const RenderStyle& style = request.style;
  const Staging staging = stage_request(request);
  const PreparedScene prepared = prepare_march(binder, request, staging);
  const MarchPass pass{.extent = {request.size, 1},
                       .pixels = pixels,
                       .background = background,
                       .has_sheet = style.show_plane && staging.has_plane,
                       .grid = make_ray_grid(request, staging.camera, pass_index),
                       .scene = prepared.scene};
  if (pass.has_sheet) {
    SliceJob sheet = make_sheet_job(binder, request, staging.plane, pass.grid);
    sheet.pixels = pixels;
    backend.run({sheet}, stop);
  }
  with_tracers(style.mode, prepared, [&]<class Tracer, class ShadowTracer>(Tracer, ShadowTracer) {
    backend.run({MarchJob<Tracer>{pass}}, stop);
    if constexpr (Tracer::kComposites) {
      if (!style.shadows && !style.occlusion) return;
      const CameraFrame& camera = staging.camera;
      const glm::dvec3 to_light = glm::normalize(0.7 * camera.up - 0.55 * camera.right - camera.forward);
      backend.run({ShadowJob<ShadowTracer>{pass, to_light, style.shadows ? 0.45F : 0, style.occlusion ? 0.6F : 0,
                                           float(0.12 * staging.diagonal)}},
                  stop);
    }
  });
}

/// Calls `work` with a Binder and the request as it fits, and again with coarser levels while memory runs out.
template <class Work>
void with_fitted(Engine& engine, const RenderRequest& request, const Progress& progress, Work work) {
  while (true) {
    try {
      Binder binder(engine, progress);
      return work(binder, fit_render(engine, request).request);
    } catch (const OutOfMemory&) {
      if (!Room(engine, visible_layers(request.scene), request.size).shrink()) throw;
    }
  }
}

}  // namespace

int pass_count(const RenderRequest& request) {
  const RenderStyle& style = request.style;
  const bool darkened = style.mode != RenderMode::Mip && (style.shadows || style.occlusion);
  return style.jitter || darkened ? kRefinementPasses : 1;
}

void render_pass(Engine& engine, const RenderRequest& request, Refinement& refinement, Target target,
                 const std::stop_token& stop) {
  Binder binder(engine);
  binder.draw_into(target, request.size, [&](std::uint32_t* pixels) {
    const glm::ivec3 extent(request.size, 1);
    const auto draw = [&](int pass, const glm::vec4& background) {
      with_fitted(engine, request, {stop}, [&](Binder& own, const RenderRequest& fitted) {
        draw_pass(own, fitted, pass, pixels, background, stop);
      });
    };
    if (visible_layers(request.scene).empty()) {
      binder.backend().run({SliceJob{extent, pixels, request.scene.background}}, stop);
    } else if (pass_count(request) == 1) {
      draw(0, request.scene.background);
    } else {
      if (refinement.pixels < voxel_count(extent)) {
        refinement = {0, binder.allocate(voxel_count(extent) * sizeof(glm::u16vec4)), voxel_count(extent)};
      }
      draw(refinement.passes, glm::vec4(0));
      binder.backend().run({AverageJob{extent, pixels, contents<glm::u16vec4>(refinement.sums), refinement.passes,
                                       request.scene.background}},
                           stop);
    }
  });
  ++refinement.passes;
}

void render(Engine& engine, const RenderRequest& request, Target target, const std::stop_token& stop) {
  Binder(engine).draw_into(target, request.size, [&](std::uint32_t* pixels) {
    for (Refinement refinement; refinement.passes < pass_count(request);) {
      render_pass(engine, request, refinement, {pixels, true}, stop);
    }
  });
}

void prepare_render(Engine& engine, const RenderRequest& request, const Progress& progress) {
  if (visible_layers(request.scene).empty()) return;
  with_fitted(engine, request, progress, [](Binder& binder, const RenderRequest& fitted) {
    prepare_march(binder, fitted, stage_request(fitted));
  });
  engine.backend().finish();
}

}  // namespace voxloupe
