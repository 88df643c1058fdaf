#pragma once

#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {

/// Places the tool's points, or begins to drag a measurement's. Returns whether the left button is spoken for.
bool take_measuring_input(const Pane& pane);

/// The measurement that is being placed, and the point under the pointer.
void draw_measuring(const Pane& pane);

}  // namespace voxloupe
