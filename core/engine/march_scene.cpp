#include "core/engine/march_scene.hpp"

#include <algorithm>

#include "core/engine/march_quality.hpp"
#include "core/engine/slice_job.hpp"

namespace voxloupe {
namespace {

constexpr double kShortestStep = 0.01;

/// Spacings that differ a thousandfold would make rays of millions of samples. Opacities allow for the longer step.
double shortest_unit(const Volume& volume) {
  const glm::dvec3 dims = volume.layout.dims;
  return box_diagonal(volume) / std::max(4096.0, 16 * (dims.x + dims.y + dims.z));
}

/// The first pass goes through the pixels' centres, and later ones spread evenly over them.
glm::dvec2 pixel_jitter(const RenderStyle& style, int pass) {
  return style.jitter ? glm::fract(0.5 + double(pass) * glm::dvec2(0.7548776662, 0.5698402910)) - 0.5 : glm::dvec2(0);
}

/// Whether two layers are single channels that one fetch would read together.
bool share_fetches(const MarchLayer& a, const MarchLayer& b) {
  const auto is_channel = [](const MarchLayer& layer) {
    return layer.is_fetched() && layer.field.mode == ChannelMode::Single && !layer.labelled();
  };
  const auto reading = [](const MarchLayer& layer) {
    return std::tie(layer.clamped, layer.field.texture.voxels, layer.bricks, layer.field.slope, layer.field.intercept,
                    layer.box);
  };
  return is_channel(a) && is_channel(b) && reading(a) == reading(b);
}

}  // namespace

Viewpoint place_viewpoint(const RenderRequest& request) {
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

RayGrid make_ray_grid(const RenderRequest& request, const Viewpoint& viewpoint, int pass) {
  const CameraFrame& camera = viewpoint.camera;
  const double pixel = 2 * camera.half_height / request.size.y / (camera.orthographic ? 1 : camera.target_distance);
  return {.eye = camera.eye,
          .forward = camera.forward,
          .right = camera.right * pixel,
          .down = -camera.up * pixel,
          .to_offset = 0.5 - glm::dvec2(request.size) / 2.0 + pixel_jitter(request.style, pass),
          .unit = float(viewpoint.space.unit),
          .orthographic = camera.orthographic,
          .jitter = request.style.jitter,
          .pass = pass};
}

PreparedScene prepare_scene(FrameResources& resources, const RenderRequest& request, const Viewpoint& viewpoint) {
  const RenderStyle& style = request.style;
  if (!(style.step >= kShortestStep)) fail("the step must be at least {}", kShortestStep);
  glm::dmat4 crop_from_world = glm::inverse(world_from_space(request.scene.layers.front().volume, Space::Normalized));
  crop_from_world[3] -= glm::dvec4(style.crop_low, 0);
  MarchScene scene{
      .step = float(style.step),
      .light = style.light,
      .key = {-viewpoint.camera.from_eye(style.key_light.x, style.key_light.y), style.key_light == glm::dvec2(0)},
      .cropped = style.cropped(),
      .cut = style.cut_at_plane && viewpoint.has_plane,
      .crop = viewpoint.space.box(crop_from_world, glm::max(style.crop_high - style.crop_low, 0.0))};
  if (viewpoint.has_plane) {
    const CameraFrame& camera = viewpoint.camera;
    glm::dvec3 normal = glm::normalize(glm::cross(viewpoint.plane.x_delta, viewpoint.plane.y_delta));
    if (glm::dot(normal, camera.orthographic ? -camera.forward : camera.eye - viewpoint.plane.center) < 0)
      normal = -normal;
    scene.plane = glm::dvec4(normal, -glm::dot(normal, viewpoint.plane.center));
  }
  const bool shaded = style.light.diffuse != 0 || style.light.specular != 0;
  std::vector<PreparedLayer> layers;
  for (const Layer* layer : visible_layers(request.scene)) {
    layers.push_back(prepare_layer(resources, *layer, request, viewpoint.space));
    scene.qualities[scene.layer_count] = {shaded ? Normals::Filtered : Normals::None};
    scene.streamed |= layers.back().march.bricks != nullptr;
    scene.layers[scene.layer_count++] = layers.back().march;
  }
  if (style.marching == Marching::Quick) choose_qualities(resources, scene, layers);
  return {scene, std::move(layers)};
}

ProjectJob make_project_job(const MarchBand& band) {
  using Kind = ProjectJob::Search::Kind;
  const MarchLayer* layers = band.scene.layers;
  ProjectJob job{band};
  for (int i = 0, leader = 0; i < band.scene.layer_count; ++i) {
    ProjectJob::Search& search = job.searches[i] = {Kind::Alone, {-1, -1, -1, -1}};
    const Field& field = layers[i].field;
    if (layers[i].colored() && layers[i].is_fetched()) {
      search.kind = Kind::Leads;
      std::fill_n(search.owners, layers[i].channels_read(), i);
    } else if (i > leader && share_fetches(layers[leader], layers[i]) &&
               job.searches[leader].owners[field.channel] < 0) {
      search.kind = Kind::Follows;
      job.searches[leader].kind = Kind::Leads;
      job.searches[leader].owners[field.channel] = std::int8_t(i);
      continue;
    } else {
      search.owners[field.channel] = std::int8_t(i);
    }
    leader = i;
  }
  return job;
}

SliceJob make_plane_image_job(FrameResources& resources, const RenderRequest& request, const SlicePlane& plane,
                              const RayGrid& grid) {
  SliceJob job = make_slice_job(resources, {.scene = request.scene, .plane = request.plane, .size = request.size});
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

}  // namespace voxloupe
