#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

// The parts of the window, each drawn into an area of it.

void draw_menu_bar(Ui& ui, const Rect& area);
void draw_side_panel(Ui& ui, const Rect& area);
void draw_panes(Ui& ui, const Rect& whole);
/// In place of the panes, while the view has no layer.
void draw_empty_view(Ui& ui, const Rect& area);
void draw_loupe(Ui& ui, const Rect& area);
/// `corner` is its top right one.
void draw_loupe_switch(Ui& ui, glm::dvec2 corner);
void draw_status_bar(Ui& ui, const Rect& area);
/// Running tasks and messages, floating over the foot of `area`.
void draw_notices(Ui& ui, const Rect& area);

}  // namespace voxloupe
