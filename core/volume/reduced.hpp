// A volume, or a part of it, at a lower resolution.
#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

/// Makes one voxel of each cell of `factor` voxels in `box`. The last cell along an axis may be cut short.
struct Reduction {
  Box box;
  glm::ivec3 factor{1};
  // Takes the cell's middle voxel, which reads few rows and suits labels, and not the mean of its finite values.
  bool picks = false;

  glm::ivec3 dims() const { return (box.size() - 1) / factor + 1; }
  bool operator==(const Reduction&) const = default;
};

/// Each of its voxels lies in the world where what it was made from does. They are worked out whenever they are read.
Volume reduced(const Volume& volume, const Reduction& reduction);

}  // namespace voxloupe
