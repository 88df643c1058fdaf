#pragma once

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

struct LayoutSpec {
  Layout layout;
  const char* label;
  Tip tip;
  std::vector<PaneId> panes;  // row by row, two to a row; empty for Single and Compare, where the user chooses
};

/// In the order of their buttons.
const std::vector<LayoutSpec>& layouts();
const LayoutSpec& layout_spec(Layout layout);

/// Those of the present layout, row by row.
std::vector<PaneId> shown_panes(const Workspace& workspace);

struct PlacedPane {
  PaneId id;
  Rect area;
};

/// Frames the view for the smallest slice and the smallest 3D pane, so that all slices have one magnification.
void frame_view(View& view, const std::vector<PlacedPane>& panes);

}  // namespace voxloupe
