#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

/// A label map of one channel and one frame, on the grid of another volume: each voxel has the label that its centre
/// lies in, or 0 outside the map. It reads through. Where the grids are the same, it is `labels` itself.
Volume labels_on_grid(const Volume& labels, const Volume& grid);

}  // namespace voxloupe
