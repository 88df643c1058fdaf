#pragma once

#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {

/// Begins the drag of a sphere's or a box's handle in a slice. Returns whether the pointer is on one.
bool take_region_input(const Pane& pane);
/// They show while the pointer is in the slice.
void draw_region_handles(const Pane& pane);

}  // namespace voxloupe
