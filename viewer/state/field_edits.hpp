#pragma once

#include "viewer/state/view.hpp"

namespace voxloupe {

/// A diverging map about zero, contours, and the zero isosurface.
void show_distance_field(View& view, std::size_t index);

}  // namespace voxloupe
