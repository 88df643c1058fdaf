#include "core/engine/level_set.hpp"

#include <numeric>

#include "core/engine/own_voxels.hpp"
#include "core/engine/slice.hpp"

namespace voxloupe {

LevelSetSize measure_level_set(Engine& engine, const Layer& layer, double level, const std::stop_token& stop) {
  Layer image = layer;
  image.style = LayerStyle::Image;
  const Volume& volume = layer.volume;
  if (value_count(image) > 1) {
    fail("{}: a level set needs one value for each voxel; choose how its {} channels are reduced, as with --channels",
         volume.name, volume.layout.channels);
  }
  const double unit = volume.geometry.smallest_spacing();
  const glm::dmat3 steps(volume.geometry.world_from_voxel);
  FrameResources resources(engine, {stop});
  if (!MemoryPlan(engine, {&image}, Filter::Point).holds_all()) resources.page(volume, 2);
  const glm::ivec3 rows(volume.layout.dims.y + 1, volume.layout.dims.z + 1, 1);
  auto* sums = resources.scratch<glm::dvec2>(voxel_count(rows));
  run_sampling(resources, MeasureJob{rows, resources.field(image, {}).field, float(level), steps / unit, sums});
  const std::vector<glm::dvec2> parts = resources.download(sums, voxel_count(rows));
  const glm::dvec2 total = std::accumulate(parts.begin(), parts.end(), glm::dvec2(0));
  return {total.x * unit * unit, total.y * std::abs(glm::determinant(steps))};
}

}  // namespace voxloupe
