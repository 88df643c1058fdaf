#include "core/scene/slice_plane.hpp"

#include <algorithm>
#include <cmath>

namespace voxloupe {
namespace {

/// For each world axis, the voxel axis that runs most nearly along it.
std::array<int, 3> nearest_voxel_axes(const glm::dmat3& steps) {
  std::array<int, 3> order{0, 1, 2};
  std::array<int, 3> best = order;
  double best_score = 0;
  do {
    double score = 0;
    for (int world = 0; world < 3; ++world) score += std::abs(glm::normalize(steps[order[world]])[world]);
    if (score > best_score) {
      best_score = score;
      best = order;
    }
  } while (std::ranges::next_permutation(order).found);
  return best;
}

}  // namespace

SlicePlane transform_plane(const glm::dmat4& matrix, const SlicePlane& plane) {
  return {transform_point(matrix, plane.center), transform_vector(matrix, plane.x_delta),
          transform_vector(matrix, plane.y_delta)};
}

bool spans_a_plane(const SlicePlane& plane) {
  const double sine = glm::length(glm::cross(glm::normalize(plane.x_delta), glm::normalize(plane.y_delta)));
  return sine > 1e-9 && std::isfinite(glm::length(plane.center));
}

SlicePlane fitted_plane(const Volume& volume, Space space, int axis, glm::dvec2 size, bool neurological) {
  const glm::dmat3 steps(volume.geometry.world_from_voxel);
  const bool oriented = volume.geometry.oriented;
  const std::array<int, 3> voxel_axis = oriented ? nearest_voxel_axes(steps) : std::array{0, 1, 2};
  const int across = axis == 0 ? 1 : 0;
  const int down = axis == 2 ? 1 : 2;
  const auto direction = [&](int world) {
    const glm::dvec3 step = glm::normalize(steps[voxel_axis[world]]);
    return oriented && (step[world] > 0) != (neurological && world == 0) ? -step : step;
  };
  const glm::dvec3 right = direction(across);
  const glm::dvec3 below = glm::normalize(direction(down) - right * glm::dot(direction(down), right));

  const glm::dvec3 dims = volume.layout.dims;
  const auto extent = [&](glm::dvec3 along) {
    double total = 0;
    for (const int a : {voxel_axis[across], voxel_axis[down]}) total += std::abs(glm::dot(steps[a], along)) * dims[a];
    return total;
  };
  const double pixel = std::max(extent(right) / size.x, extent(below) / size.y);
  glm::dvec3 center = dims / 2.0;
  center[voxel_axis[axis]] = std::floor(center[voxel_axis[axis]]) + 0.5;

  const glm::dmat3 texel_from_world = glm::inverse(steps);
  const SlicePlane in_texels{center, texel_from_world * right * pixel, texel_from_world * below * pixel};
  return transform_plane(glm::inverse(texel_from_space(volume, space)), in_texels);
}

}  // namespace voxloupe
