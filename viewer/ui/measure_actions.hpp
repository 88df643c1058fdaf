#pragma once

#include "viewer/ui/actions.hpp"

namespace voxloupe {

// What the Measure menu, the panels and the dock's tables share. These need a view that is not empty.

/// The label_layer, to be edited; null where there is none.
Layer* active_label_layer(const Ui& ui);

void show_label_table(Ui& ui);
void toggle_label_table(Ui& ui);
void ask_for_color_table(Ui& ui);

/// Around the crosshair.
void add_region(Ui& ui, RegionShape shape);

/// The Measure menu.
std::vector<Action> measure_actions();

}  // namespace voxloupe
