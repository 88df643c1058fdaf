#include "core/backend/cpu/tiles.hpp"

#include <tbb/parallel_for.h>

#include "core/support/error.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {

void for_each_tile(glm::ivec3 extent, const std::stop_token& stop, const std::function<void(const Box&)>& work) {
  if (voxel_count(extent) == 0) return;
  const Tiling tiles({{}, extent}, extent.y == 1 ? glm::ivec3(512, 1, 1) : glm::ivec3(32, 16, 1));
  tbb::parallel_for(std::size_t{0}, tiles.count(), [&](std::size_t i) {
    if (!stop.stop_requested()) work(tiles.box(i));
  });
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace voxloupe
