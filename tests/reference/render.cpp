#include <algorithm>
#include <cmath>

#include "tests/reference/grid.hpp"

namespace voxloupe::reference {
namespace {

/// One ray through one layer, with t in world units.
struct Trace {
  const Grid& grid;
  const RenderRequest& request;
  glm::dmat4 texel_from_world;
  glm::dvec3 eye;
  glm::dvec3 direction;

  glm::dvec3 texel(double t) const { return texel_from_world * glm::dvec4(eye + direction * t, 1); }
  double value(double t) const { return grid.trilinear(texel(t)); }

  glm::dvec3 lit(glm::dvec3 color, double t) const {
    glm::dvec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
      glm::dvec3 step(0);
      step[axis] = 1;
      slope[axis] = grid.trilinear(texel(t) + step) - grid.trilinear(texel(t) - step);
    }
    const glm::dvec3 gradient = glm::transpose(glm::dmat3(texel_from_world)) * slope;
    const double cosine = glm::length(gradient) > 1e-9 ? std::abs(glm::dot(glm::normalize(gradient), direction)) : 0;
    const Light& light = request.style.light;
    return color * (light.ambient + light.diffuse * cosine) + light.specular * std::pow(cosine, 32);
  }

  glm::dvec3 color() const {
    const Layer& layer = request.scene.layers.front();
    double enter = 0;
    double leave = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
      const double speed = texel(1)[axis] - texel(0)[axis];
      const double a = -texel(0)[axis] / speed;
      const double b = (grid.dims[axis] - texel(0)[axis]) / speed;
      enter = std::max(enter, std::min(a, b));
      leave = std::min(leave, std::max(a, b));
    }
    const double step = request.style.step * layer.volume.geometry.smallest_spacing();
    glm::dvec3 sum(0);
    double clear = 1;
    for (int i = 0; enter + i * step < leave && clear > 0.01; ++i) {
      const double t = enter + i * step;
      const double here = value(t);
      if (!std::isfinite(here)) continue;
      if (request.style.mode == RenderMode::Mip) {
        sum = glm::max(sum, std::min((here - layer.window.low) / (layer.window.high - layer.window.low), 1.0));
      } else if (request.style.mode == RenderMode::Dvr) {
        const glm::dvec4 point = layer.transfer.at(here);
        const double alpha = 1 - std::pow(1 - point.w, request.style.step);
        if (alpha > 0) sum += clear * alpha * lit(point, t);
        clear *= 1 - alpha;
      } else if (i > 0 && (value(t - step) - layer.level) * (here - layer.level) < 0) {
        double hit = t - step / 2;
        for (int halving = 2; halving < 24; ++halving) {
          hit += std::ldexp((value(hit) < layer.level) == (here < layer.level) ? -step : step, -halving);
        }
        return lit(layer.surface_color, hit);
      }
    }
    return sum;
  }
};

}  // namespace

std::vector<glm::dvec3> render(const RenderRequest& request) {
  const Volume& volume = request.scene.layers.front().volume;
  const Grid grid(volume);
  glm::dmat4 world_from_texel = volume.geometry.world_from_voxel;
  world_from_texel[3] -= (world_from_texel[0] + world_from_texel[1] + world_from_texel[2]) / 2.0;
  const glm::dvec3 dims = grid.dims;
  const double azimuth = glm::radians(request.camera.azimuth);
  const double elevation = glm::radians(request.camera.elevation);
  const glm::dvec3 back(std::cos(elevation) * std::sin(azimuth), std::cos(elevation) * std::cos(azimuth),
                        std::sin(elevation));
  const glm::dvec3 right = glm::normalize(glm::cross({0, 0, 1}, back));
  const glm::dvec3 eye = glm::dvec3(world_from_texel * glm::dvec4(dims / 2.0, 1)) +
                         back * request.camera.distance * glm::length(dims * volume.geometry.spacing());
  const double pixel = 2 * std::tan(glm::radians(15.0)) / request.size.y;
  std::vector<glm::dvec3> picture;
  for (int y = 0; y < request.size.y; ++y) {
    for (int x = 0; x < request.size.x; ++x) {
      const glm::dvec2 offset = (glm::dvec2(x, y) + 0.5 - glm::dvec2(request.size) / 2.0) * pixel;
      const glm::dvec3 direction = glm::normalize(right * offset.x - glm::cross(back, right) * offset.y - back);
      const Trace trace{grid, request, glm::inverse(world_from_texel), eye, direction};
      picture.push_back(255.0 * glm::min(trace.color(), 1.0));
    }
  }
  return picture;
}

}  // namespace voxloupe::reference
