#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

// Strips below the panes. Each takes its room from the foot of `area`, where it applies.

/// Also plays, and steps time for Shift + wheel.
void draw_time_strip(Ui& ui, Rect& area);
void draw_profile_strip(Ui& ui, Rect& area);

/// Cuts a strip from the foot of an area, with a gap above it.
inline Rect take_strip(Rect& area, double height, double gap) {
  area.size.y -= height + gap;
  return {{area.origin.x, area.end().y + gap}, {area.size.x, height}};
}

}  // namespace voxloupe
