#include "core/volume/label_detection.hpp"

#include <algorithm>
#include <cmath>

#include "core/volume/reduced.hpp"

namespace voxloupe {
namespace {

/// A volume with only some of its rows and columns, where a slice has more than a few million voxels.
Volume with_small_slices(const Volume& volume) {
  const glm::ivec3 dims = volume.layout.dims;
  const int columns = std::min(dims.x, 1 << 15);
  return reduced(volume,
                 {volume.layout.box(), (dims - 1) / glm::ivec3(columns, (1 << 22) / columns, dims.z) + 1, true});
}

}  // namespace

// Where a scan changes value, it changes by a little, and again in the next voxel. Labels hold over whole regions.
bool looks_like_labels(const Volume& volume, const Statistics& statistics) {
  if (volume.holds_labels && volume.layout.channels == 1) return true;
  const bool candidate =
      volume.layout.channels == 1 && statistics.nonfinite == 0 && statistics.min == 0 && statistics.max > 0;
  if (!candidate) return false;
  const Volume thinned = with_small_slices(volume);
  const glm::ivec3 dims = thinned.layout.dims;
  // A writer that scales labels to the range of their type leaves them a little off.
  const double slack = volume.scale == ValueScale{} ? 0 : std::min(std::abs(volume.scale.slope), 0.02);
  std::size_t labelled = 0;
  std::size_t changes = 0;  // from one label to another
  std::size_t runs = 0;
  const int slices = std::min(dims.z, 16);
  for (int i = 0; i < slices; ++i) {
    const int z = int((i + 0.5) * dims.z / slices);
    const std::vector<double> values = read_real(thinned, {{0, 0, z}, {dims.x, dims.y, z + 1}}, 0);
    for (std::size_t at = 1; at < values.size(); ++at) {
      if (std::abs(values[at] - std::round(values[at])) > slack) return false;
      if (values[at] == 0) continue;
      ++labelled;
      runs += values[at] != values[at - 1] ? 1 : 0;
      changes += values[at] != values[at - 1] && values[at - 1] != 0 ? 1 : 0;
    }
  }
  return labelled > 0 && changes * 6 < labelled && runs * 2 < labelled;
}

}  // namespace voxloupe
