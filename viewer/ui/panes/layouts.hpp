#pragma once

#include "viewer/ui/panes/pane.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {

struct PaneSpec {
  PaneId id;
  void (*draw)(const Pane&);
};

struct LayoutSpec {
  Layout layout;
  const char* label;
  Tip tip;
  std::vector<PaneId> panes;  // row by row, two to a row; empty for Single and Compare, where the user chooses
};

/// In the order of their buttons.
const std::vector<LayoutSpec>& layouts();
const LayoutSpec& layout_spec(Layout layout);
const PaneSpec& pane_spec(PaneId id);

/// Those of the present layout, row by row.
std::vector<PaneId> shown_panes(const Workspace& workspace);

}  // namespace voxloupe
