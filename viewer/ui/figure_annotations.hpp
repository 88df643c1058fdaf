#pragma once

#include "viewer/state/workspace.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {

// What is drawn on the panels of a figure. Planes are in the world.

Strokes figure_strokes(const Canvas& canvas, const View& view, const ExportChoice& choice);
void annotate_pane(const Canvas& canvas, const Workspace& workspace, const ExportChoice& choice);

/// The first tile of a mosaic has the letters of its two sides.
void annotate_tile(const Canvas& canvas, const View& view, const ExportChoice& choice, const SlicePlane& plane,
                   bool is_first);
/// The strip under a mosaic whose tiles have the magnification of `plane`.
void draw_legend(const Canvas& canvas, const View& view, const ExportChoice& choice, const SlicePlane& plane);

}  // namespace voxloupe
