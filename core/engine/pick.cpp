#include "core/engine/pick.hpp"

#include "core/engine/memory_plan.hpp"
#include "core/engine/render.hpp"
#include "core/engine/slice.hpp"

namespace voxloupe {
namespace {

/// A picture whose one pixel has this ray.
RenderRequest along_ray(RenderRequest request, const WorldRay& ray) {
  const Volume& base = request.scene.layers.front().volume;
  Camera& camera = request.camera;
  camera.azimuth = glm::degrees(std::atan2(-ray.direction.x, -ray.direction.y));
  camera.elevation = glm::degrees(std::asin(std::clamp(-ray.direction.z, -1.0, 1.0)));
  camera.pan = (ray.origin - box_center(base)) / box_diagonal(base) + ray.direction * camera.distance;
  request.pixel_size = request.size.y;
  request.size = {1, 1};
  request.style.jitter = request.style.shadows = request.style.occlusion = request.style.path.enabled = false;
  return request;
}

/// Points about a voxel apart, on the part of a ray that is drawn.
std::vector<glm::dvec3> points_along(const RenderRequest& request, const WorldRay& ray) {
  constexpr double kMostPoints = 8192;
  const Volume& base = request.scene.layers.front().volume;
  const glm::dmat4 box_from_world = glm::inverse(world_from_space(base, Space::Normalized));
  const double middle = glm::dot(box_center(base) - ray.origin, ray.direction);
  const double reach = box_diagonal(base);
  const int count = int(std::min(4 * reach / base.geometry.smallest_spacing(), kMostPoints));
  std::vector<glm::dvec3> points;
  for (int i = 0; i < count; ++i) {
    const double depth = middle + reach * (2.0 * i / count - 1);
    const glm::dvec3 point = ray.origin + ray.direction * depth;
    const glm::dvec3 in_box = transform_point(box_from_world, point);
    const bool is_drawn = in_box == glm::clamp(in_box, request.style.crop_low, request.style.crop_high);
    if (is_drawn && (depth > 0 || request.camera.orthographic)) points.push_back(point);
  }
  return points;
}

}  // namespace

std::optional<glm::dvec3> seen_point(Engine& engine, const RenderRequest& request, glm::dvec2 position,
                                     const std::stop_token& stop) {
  const WorldRay ray = place_camera(request.camera, request.scene.layers.front().volume).ray(position, request.size);
  std::uint32_t pixel = 0;
  float depth = INFINITY;
  render(engine, along_ray(request, ray), {.pixels = &pixel, .depths = &depth}, {stop});
  if (std::isfinite(depth)) return ray.origin + ray.direction * double(depth);

  const std::vector<glm::dvec3> points = points_along(request, ray);
  std::optional<glm::dvec3> found;
  double brightest = 0;
  for (const Layer* layer : visible_layers(request.scene)) {
    const std::vector<float> values = sample_points(engine, *layer, {.space = Space::World}, points);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double brightness = (values[i] - layer->window.low) / (layer->window.high - layer->window.low);
      if (!(brightness > brightest) || std::abs(values[i]) < layer->threshold) continue;
      brightest = brightness;
      found = points[i / value_count(*layer)];
    }
  }
  return found;
}

}  // namespace voxloupe
