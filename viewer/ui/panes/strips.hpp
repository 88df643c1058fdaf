#pragma once

#include "viewer/ui/panes/canvas.hpp"
#include "viewer/ui/ui.hpp"

namespace voxloupe {

// Strips below the panes. Each takes its room from the foot of `area`, where it applies.

/// Also steps time for Shift + wheel.
void draw_time_strip(Ui& ui, Rect& area);
/// A live layer's kept pushes, and the controls of a program that can be paused.
void draw_history_strip(Ui& ui, Rect& area);

/// The one place for tables and plots.
void draw_dock(Ui& ui, Rect& area);
/// Its plot along the latest ruler, which the view must have. The title begins at `title_x`.
void draw_profile(Ui& ui, const Canvas& canvas, double title_x);

/// Its plots of a layer's pushes or frames.
void draw_history_plot(Ui& ui, const Layer& layer, const Canvas& canvas, double title_x);

/// Its tables.
void draw_label_table(Ui& ui, Layer& labels, const Canvas& canvas, double title_x);
void draw_region_table(Ui& ui, const Canvas& canvas, double title_x);

/// Cuts a strip from the foot of an area, with a gap above it.
inline Rect take_strip(Rect& area, double height, double gap) {
  area.size.y -= height + gap;
  return {{area.origin.x, area.end().y + gap}, {area.size.x, height}};
}

}  // namespace voxloupe
