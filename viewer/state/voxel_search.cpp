#include "viewer/state/voxel_search.hpp"

#include "core/scene/shown_values.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

std::vector<double> shown_slice(const Layer& layer, int z) {
  const glm::ivec3 dims = layer.volume.layout.dims;
  return read_reduced(layer.volume, layer.channels, {{0, 0, z}, {dims.x, dims.y, z + 1}}, layer.frame);
}

std::optional<FoundVoxel> next_nonfinite(const Layer& layer, glm::dvec3 from, const Progress& progress) {
  const glm::ivec3 dims = layer.volume.layout.dims;
  const glm::ivec3 start = glm::clamp(transform_point(texel_from_space(layer.volume, Space::World), from),
                                      glm::dvec3(0), glm::dvec3(dims - 1));
  // The first slice comes twice: from the start on, and at last whole.
  for (int done = 0; done <= dims.z; ++done) {
    progress.report(double(done) / dims.z);
    const int z = (start.z + done) % dims.z;
    const std::vector<double> values = shown_slice(layer, z);
    for (std::size_t i = done == 0 ? std::size_t(start.y) * dims.x + start.x + 1 : 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) return FoundVoxel{{i % dims.x, i / dims.x, z}};
    }
  }
  return std::nullopt;
}

std::optional<FoundVoxel> extreme_voxel(const Layer& layer, Landmark landmark, const Progress& progress) {
  const glm::ivec3 dims = layer.volume.layout.dims;
  const glm::dvec3 density = 1.0 / layer.volume.geometry.spacing();
  std::optional<FoundVoxel> found;
  double best = -HUGE_VAL;
  std::vector<double> below;
  for (int z = 0; z < dims.z; ++z) {
    progress.report(double(z) / dims.z);
    std::vector<double> values = shown_slice(layer, z);
    for (int y = 0; y < dims.y; ++y) {
      for (int x = 0; x < dims.x; ++x) {
        const std::size_t i = std::size_t(y) * dims.x + x;
        const auto offer = [&](double score, glm::ivec3 step) {
          if (!(score > best) || std::isinf(score)) return;
          best = score;
          found = {{x, y, z}, step};
        };
        if (landmark != Landmark::LargestStep) {
          offer(landmark == Landmark::Minimum ? -values[i] : values[i], {0, 0, 0});
          continue;
        }
        if (x > 0) offer(std::abs(values[i] - values[i - 1]) * density.x, {1, 0, 0});
        if (y > 0) offer(std::abs(values[i] - values[i - dims.x]) * density.y, {0, 1, 0});
        if (z > 0) offer(std::abs(values[i] - below[i]) * density.z, {0, 0, 1});
      }
    }
    below = std::move(values);
  }
  return found;
}

}  // namespace

std::optional<FoundVoxel> find_voxel(const Layer& layer, Landmark landmark, glm::dvec3 from, const Progress& progress) {
  return landmark == Landmark::NextNonfinite ? next_nonfinite(layer, from, progress)
                                             : extreme_voxel(layer, landmark, progress);
}

void go_to_voxel(View& view, const Volume& volume, const FoundVoxel& found) {
  if (!has_plane(view)) reset_plane(view);
  const glm::dvec3 step = transform_vector(volume.geometry.world_from_voxel, found.step);
  // Either voxel of a step may be the faulty one, so both must show.
  for (const int axis : {1, 0, 2}) {
    if (std::abs(glm::dot(step, plane_normal(world_plane(view)))) > 0.5 * glm::length(step)) align_plane(view, axis);
  }
  view.crosshair = transform_point(volume.geometry.world_from_voxel, found.voxel);
  SlicePlane plane = world_plane(view);
  const glm::dvec3 normal = plane_normal(plane);
  plane.center += normal * glm::dot(normal, view.crosshair - plane.center);
  const glm::dvec2 size = view.slice_size;
  const glm::dvec2 share = position_in_picture(plane, view.crosshair, size) / size;
  if (share != glm::clamp(share, 0.04, 0.96)) plane.center = view.crosshair;
  set_world_plane(view, plane);
}

}  // namespace voxloupe
