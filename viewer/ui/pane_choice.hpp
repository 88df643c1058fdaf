#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

/// Offers the panes that this frame has drawn, where there are several, and keeps `pane` among them. Returns its size.
glm::ivec2 choose_pane(Ui& ui, PaneId& pane, bool slices_only = false);

/// Of all the panes that this frame has drawn, together.
glm::ivec2 layout_size(const Ui& ui);

}  // namespace voxloupe
