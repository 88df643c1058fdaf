#include "core/engine/march_launch.hpp"

#include <algorithm>

#include "core/engine/path_tracing.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

/// The most fetches that one launch could take if nothing were skipped, which is one or two seconds on a small
/// GPU. A display's driver resets a GPU that is held for several. Each launch ends by waiting for its slowest rays.
constexpr double kFetchesPerLaunch = 0x1p36;

template <class T>
T* moved_on(T* pointer, std::size_t count) {
  return pointer == nullptr ? nullptr : pointer + count;
}

MarchBand band_of(MarchBand pass, const Box& part) {
  const std::size_t skipped = linear_index(part.begin, {pass.row_length, 0, 0});
  pass.extent = part.size();
  pass.corner += glm::ivec2(part.begin);
  pass.plane_image = moved_on(pass.plane_image, skipped);
  pass.film.sums = moved_on(pass.film.sums, skipped);
  pass.film.depths = moved_on(pass.film.depths, skipped);
  pass.film.pixels = moved_on(pass.film.pixels, skipped);
  pass.film.squares = moved_on(pass.film.squares, skipped);
  return pass;
}

/// With its normal, and as if every sample took one.
double most_fetches_per_sample(const MarchLayer& layer, Normals normals) {
  const double value = fetches_per_sample(layer);
  if (layer.mode == RenderMode::Mip || normals == Normals::None || normals == Normals::Stored) return value;
  return value + 6 * (normals == Normals::Filtered ? value : layer.channels_read());
}

double pixels_per_launch(const MarchBand& pass, bool shadows) {
  constexpr double kShadowedPixels = 0x1p22;  // each of which takes 20 bytes while its band is drawn
  double fetches = 0;
  for (int i = 0; i < pass.scene.layer_count; ++i) {
    const MarchLayer& layer = pass.scene.layers[i];
    const glm::vec3 diagonal = glm::inverse(layer.box.from_scene) * layer.box.size;
    fetches +=
        glm::length(diagonal) / pass.scene.step * most_fetches_per_sample(layer, pass.scene.qualities[i].normals);
  }
  const double pixels = kFetchesPerLaunch / (fetches * (pass.plain ? 4 : 1) * (shadows ? 3 : 1));
  return shadows ? std::min(pixels, kShadowedPixels) : pixels;
}

void draw_with_shadows(FrameResources& resources, const RenderStyle& style, const Viewpoint& viewpoint,
                       const MarchBand& band, const std::stop_token& stop) {
  const std::size_t count = voxel_count({band.row_length, band.extent.y, 1});
  const Buffer colors = resources.allocate(count * sizeof(glm::vec4));
  const Buffer depths = resources.allocate(count * sizeof(float));
  CompositeJob unshadowed{band};
  unshadowed.film = {contents<glm::vec4>(colors), contents<float>(depths)};
  resources.backend().run({unshadowed}, stop);
  const CameraFrame& camera = viewpoint.camera;
  const glm::dvec2 key = style.key_light;
  ShadowJob shadows{band,
                    unshadowed.film.sums,
                    unshadowed.film.depths,
                    key == glm::dvec2(0) ? glm::normalize(0.7 * camera.up - 0.55 * camera.right - camera.forward)
                                         : camera.from_eye(key.x, key.y),
                    style.shadows ? 0.45F : 0,
                    style.occlusion ? 0.6F : 0,
                    float(0.12 * viewpoint.diagonal)};
  for (MarchQuality& quality : shadows.scene.qualities) quality.normals = Normals::None;
  resources.backend().run({shadows}, stop);
}

}  // namespace

void for_each_band(const MarchBand& whole, const Box& part, double most_pixels,
                   const std::function<void(const MarchBand&)>& launch) {
  const int most_rows = int(std::clamp(most_pixels / part.size().x, 16.0, 0x1p30));
  for (Box rows = part; rows.begin.y < part.end.y; rows.begin.y = rows.end.y) {
    rows.end.y = rows.begin.y + std::min(most_rows, part.end.y - rows.begin.y);
    launch(band_of(whole, rows));
  }
}

bool has_shadows(const RenderRequest& request) {
  return (request.style.shadows || request.style.occlusion) && !is_projection(request);
}

void march_part(FrameResources& resources, const RenderRequest& request, Film& film, const FilmView& view,
                const Box& part, const std::stop_token& stop) {
  Backend& backend = resources.backend();
  const Viewpoint viewpoint = place_viewpoint(request);
  const PreparedScene scene = prepare_scene(resources, request, viewpoint);
  MarchBand pass{.extent = {request.size, 1},
                 .row_length = request.size.x,
                 .film = view,
                 .grid = make_ray_grid(request, viewpoint, film.passes),
                 .plain = request.style.marching == Marching::Plain,
                 .scene = scene.march};
  if (request.style.show_plane && viewpoint.has_plane) {
    auto* pixels = at_least<std::uint32_t>(resources, film.plane_image, voxel_count(pass.extent));
    pass.plane_image = pixels;
    if (part.begin.y == 0 || pass.scene.streamed) {
      SliceJob image = make_plane_image_job(resources, request, viewpoint.plane, pass.grid);
      image.pixels = pixels;
      backend.run(pass.scene.streamed ? Job{BrickedSliceJob{part.size(), part.begin, image}} : Job{image}, stop);
    }
  }
  for_each_band(pass, part, pixels_per_launch(pass, has_shadows(request)), [&](const MarchBand& band) {
    if (request.style.path.enabled) {
      trace_part(resources, request, viewpoint, scene.layers, band, film, stop);
    } else if (is_projection(request)) {
      backend.run({make_project_job(band)}, stop);
    } else if (has_shadows(request)) {
      draw_with_shadows(resources, request.style, viewpoint, band, stop);
    } else {
      backend.run({CompositeJob{band}}, stop);
    }
  });
}

}  // namespace voxloupe
