#pragma once

#include "viewer/state/jobs.hpp"
#include "viewer/state/voxel_search.hpp"

namespace voxloupe {

/// A diverging map about zero, contours, and the zero isosurface.
void show_distance_field(View& view, std::size_t index);

// The work of jobs. An outcome does nothing once the layer has gone.

/// Shows a layer's channels in another way, with contrast to suit.
Jobs::Work channels_work(const View& view, std::size_t index, Channels channels);

/// Goes to a landmark of a layer, or says that it has none.
Jobs::Work search_work(const View& view, std::size_t index, Landmark landmark);

}  // namespace voxloupe
