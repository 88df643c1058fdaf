#include "core/backend/cpu/tiles.hpp"

#include <tbb/parallel_for.h>

#include "core/support/error.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {

void for_each_tile(glm::ivec3 extent, const std::stop_token& stop, const std::function<void(const Box&)>& work) {
  const glm::ivec3 size = extent.y == 1 ? glm::ivec3(512, 1, 1) : glm::ivec3(32, 16, 1);
  const glm::ivec3 tiles = (extent + size - 1) / size;
  tbb::parallel_for(std::size_t{0}, voxel_count(tiles), [&](std::size_t i) {
    if (stop.stop_requested()) return;
    const glm::ivec3 begin = place_of(i, tiles) * size;
    work({begin, glm::min(begin + size, extent)});
  });
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace voxloupe
