#pragma once

#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {

/// Places the tool's points, or begins to drag a measurement's. Returns whether it has a use for the left button.
bool take_measuring_input(const Pane& pane);

/// The measurement that is being placed, and the point under the pointer.
void draw_measuring(const Pane& pane);

}  // namespace voxloupe
