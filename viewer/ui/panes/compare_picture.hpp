#pragma once

#include "viewer/state/compare.hpp"
#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {

/// Draws the pane's slice or 3D picture of the view as Compare shows it: one side, both under a wipe, or their
/// difference.
void draw_compared_picture(const Pane& pane, const PictureRequest& request, const Strokes& strokes);

/// The title for the top left corner of a pane in Compare.
std::string compare_title(const Pane& pane);

inline bool comparing(const Ui& ui) { return compares(ui.workspace); }

}  // namespace voxloupe
