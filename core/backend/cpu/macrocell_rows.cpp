#include "core/backend/cpu/macrocell_rows.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/backend/cpu/simulated_unit.hpp"

namespace voxloupe {
namespace {

/// First the bounds of each column of values through a row of macrocells, and then those of each macrocell's columns.
template <class T>
void range_rows_of(const MacrocellRangeJob& job, const Box& tile) {
  using Bound = std::conditional_t<std::is_integral_v<T>, T, float>;
  using Limits = std::numeric_limits<Bound>;
  const TextureView& view = job.view();
  const auto inside = [&](const Box& voxels) {
    return Box{glm::max(voxels.begin, 0), glm::min(voxels.end, view.size)};
  };
  // The other address modes repeat voxels that are read anyway.
  const bool reaches_across = job.field.has_border || std::ranges::count(view.address, Address::Wrap) > 0;
  for (int row = tile.begin.y; row < tile.end.y; ++row) {
    const Box voxels = inside(job.voxels_of({{tile.begin.x, row, tile.begin.z}, {tile.end.x, row + 1, tile.end.z}}));
    const int width = voxels.size().x * view.channels;
    std::vector<Bound> lows(width, Limits::max());
    std::vector<Bound> highs(width, Limits::lowest());
    Bound* __restrict low = lows.data();
    Bound* __restrict high = highs.data();
    for (int z = voxels.begin.z; z < voxels.end.z; ++z) {
      for (int y = voxels.begin.y; y < voxels.end.y; ++y) {
        const T* texels =
            reinterpret_cast<const T*>(view.voxels) + linear_index({voxels.begin.x, y, z}, view.size) * view.channels;
        for (int x = 0; x < width; ++x) {
          Bound value = texels[x];
          if constexpr (!std::is_integral_v<T>) value += 0 * value;  // infinity becomes NaN, which both then pass over
          low[x] = value < low[x] ? value : low[x];
          high[x] = value > high[x] ? value : high[x];
        }
      }
    }
    for (glm::ivec3 macrocell(tile.begin.x, row, tile.begin.z); macrocell.x < tile.end.x; ++macrocell.x) {
      const Box reached = job.voxels_of({macrocell, macrocell + 1});
      const Box own = inside(reached);
      if (reaches_across && own != reached) {
        job.run<SimulatedUnit>(macrocell);
        continue;
      }
      glm::vec4 least(INFINITY);
      glm::vec4 most(-INFINITY);
      for (int x = own.begin.x - voxels.begin.x; x < own.end.x - voxels.begin.x; ++x) {
        for (int c = 0; c < view.channels; ++c) {
          least[c] = std::min(least[c], float(low[x * view.channels + c]));
          most[c] = std::max(most[c], float(high[x * view.channels + c]));
        }
      }
      job.write(macrocell, least, most);
    }
  }
}

}  // namespace

void range_rows(const MacrocellRangeJob& job, const Box& tile) {
  with_texel_type(job.view().type, [&](auto zero) { range_rows_of<decltype(zero)>(job, tile); });
}

void distance_rows(const DistanceJob& job, const Box& tile) {
  const int width = tile.size().x;
  std::vector<std::uint8_t> padded(width + 2 * kFarthestMacrocell);  // a row with its ends repeated, for the x axis
  for (int y = tile.begin.y; y < tile.end.y; ++y) {
    DistanceJob::Line line = job.through({tile.begin.x, y, tile.begin.z});
    std::uint8_t* __restrict distances = job.to + (line.here - job.from);
    std::copy_n(line.here, width, distances);
    if (job.axis == 0) {
      for (int i = -kFarthestMacrocell; i < width + kFarthestMacrocell; ++i) {
        padded[i + kFarthestMacrocell] = i < 0 ? line.before(-i) : line.after(i);
      }
      line = {&padded[kFarthestMacrocell], 1, kFarthestMacrocell, kFarthestMacrocell};
    }
    for (std::uint8_t k = 1; k < kFarthestMacrocell; ++k) {
      const std::uint8_t* before = &line.before(k);
      const std::uint8_t* after = &line.after(k);
      for (int x = 0; x < width; ++x) distances[x] = std::min(distances[x], std::max(k, std::min(before[x], after[x])));
    }
  }
}

}  // namespace voxloupe
