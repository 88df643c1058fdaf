#pragma once

#include "viewer/state/export_choice.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {

// What is drawn on the panels of a figure. Planes are in the world.

/// A channel's name, or else the layer's.
std::string figure_name(const Layer& layer);

Strokes figure_strokes(const Canvas& canvas, const View& view, const ExportChoice& choice);
void annotate_pane(const Canvas& canvas, const Workspace& workspace, const ExportChoice& choice);

/// Each tile of a mosaic says where it is, and the first has the letters.
void annotate_tile(const Canvas& canvas, const View& view, const ExportChoice& choice, const SlicePlane& plane,
                   bool is_first);
/// The strip under a mosaic whose tiles have the magnification of `plane`.
void draw_legend(const Canvas& canvas, const View& view, const ExportChoice& choice, const SlicePlane& plane);

}  // namespace voxloupe
