#pragma once

#include "viewer/ui/actions.hpp"

namespace voxloupe {

/// The live layer whose history is shown: the selected one, or else the first. Null where there is none.
const Layer* live_layer(const Ui& ui);

/// The layer that the dock plots: the selected one if it has pushes or frames, or else the first that has.
const Layer* plotted_layer(const Ui& ui);

/// Of the live layers that follow their programs, the one whose NaN or infinity came first. Null where there is none.
const Layer* blown_up_layer(const Ui& ui);

/// Goes through the frames; or where there are none, through the kept pushes.
void step_time(Ui& ui, int steps);
void step_pushes(Ui& ui, int steps);

void toggle_history_plot(Ui& ui);
void draw_plot_button(Ui& ui, const std::string& id);
void ask_to_save_history(Ui& ui);

/// The History submenu.
std::vector<Action> history_actions();

}  // namespace voxloupe
