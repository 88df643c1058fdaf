#include "core/backend/cpu/brick_rows.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/backend/cpu/simulated_unit.hpp"

namespace voxloupe {
namespace {

/// First the bounds of each column of voxels through a row of bricks, and then those of each brick's columns.
template <class T>
void range_rows_of(const BrickRangeJob& job, const Box& tile) {
  using Bound = std::conditional_t<std::is_integral_v<T>, T, float>;
  using Limits = std::numeric_limits<Bound>;
  const TextureView& view = job.field.texture;
  const auto with_apron = [&](const Box& bricks) {
    return Box{glm::max(bricks.begin * job.edge - 1, 0), glm::min(bricks.end * job.edge + 1, view.size)};
  };
  for (int row = tile.begin.y; row < tile.end.y; ++row) {
    const Box voxels = with_apron({{tile.begin.x, row, tile.begin.z}, {tile.end.x, row + 1, tile.end.z}});
    const int width = voxels.size().x;
    std::vector<Bound> lows(width, Limits::max());
    std::vector<Bound> highs(width, Limits::lowest());
    Bound* __restrict low = lows.data();
    Bound* __restrict high = highs.data();
    for (int z = voxels.begin.z; z < voxels.end.z; ++z) {
      for (int y = voxels.begin.y; y < voxels.end.y; ++y) {
        const T* texels = reinterpret_cast<const T*>(view.voxels) + linear_index({voxels.begin.x, y, z}, view.size);
        for (int x = 0; x < width; ++x) {
          Bound value = texels[x];
          if constexpr (!std::is_integral_v<T>) value += 0 * value;  // infinity becomes NaN, which both then pass over
          low[x] = value < low[x] ? value : low[x];
          high[x] = value > high[x] ? value : high[x];
        }
      }
    }
    for (glm::ivec3 brick(tile.begin.x, row, tile.begin.z); brick.x < tile.end.x; ++brick.x) {
      const Box own = with_apron({brick, brick + 1});
      const int first = own.begin.x - voxels.begin.x;
      job.write(brick, glm::vec4(float(*std::min_element(low + first, low + first + own.size().x))),
                glm::vec4(float(*std::max_element(high + first, high + first + own.size().x))));
    }
  }
}

}  // namespace

bool range_rows(const BrickRangeJob& job, const Box& tile) {
  const Field& field = job.field;
  if (!field.is_scalar() || field.filter == Filter::Cubic || field.texture.normalized) return false;
  with_texel_type(field.texture.type, [&](auto zero) { range_rows_of<decltype(zero)>(job, tile); });
  return true;
}

void distance_rows(const DistanceJob& job, const Box& tile) {
  const int width = tile.size().x;
  std::vector<std::uint8_t> padded(width + 2 * kFarthestBrick);  // a row with its ends repeated, for the x axis
  for (int y = tile.begin.y; y < tile.end.y; ++y) {
    DistanceJob::Line line = job.through({tile.begin.x, y, tile.begin.z});
    std::uint8_t* __restrict distances = job.to + (line.here - job.from);
    std::copy_n(line.here, width, distances);
    if (job.axis == 0) {
      for (int i = -kFarthestBrick; i < width + kFarthestBrick; ++i) {
        padded[i + kFarthestBrick] = i < 0 ? line.before(-i) : line.after(i);
      }
      line = {&padded[kFarthestBrick], 1, kFarthestBrick, kFarthestBrick};
    }
    for (std::uint8_t k = 1; k < kFarthestBrick; ++k) {
      const std::uint8_t* before = &line.before(k);
      const std::uint8_t* after = &line.after(k);
      for (int x = 0; x < width; ++x) distances[x] = std::min(distances[x], std::max(k, std::min(before[x], after[x])));
    }
  }
}

}  // namespace voxloupe
