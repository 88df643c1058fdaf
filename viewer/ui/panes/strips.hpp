#pragma once

#include "viewer/ui/widgets.hpp"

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

// What the strips share.

/// Cuts a strip from the foot of an area, with a gap above it, and fills its background.
Rect take_strip(Rect& area, double height);
/// The same for one row of controls. It puts the cursor at the first.
Rect take_control_strip(Rect& area);
/// The notches that the wheel has turned over the panes while Shift is held.
int time_wheel_notches(Ui& ui);

/// The title of a page of the dock, which leaves room for its dock_button.
void draw_dock_title(const Canvas& canvas, double title_x, const std::string& title);
/// A page's button, beside the one that closes it.
bool dock_button(Ui& ui, const Rect& dock, const std::string& id, const char* label, const Tip& tip);

}  // namespace voxloupe
