#pragma once

#include "viewer/ui/ui.hpp"

namespace voxloupe {

// The sections of the side panel, which side_panel.cpp lists. They are drawn only while the view has a layer.

void draw_layers_panel(Ui& ui);
bool has_channels(const Ui& ui);
void draw_channels_panel(Ui& ui);
void draw_field_panel(Ui& ui);
void draw_compare_panel(Ui& ui);
void draw_sampler_panel(Ui& ui);
void draw_slice_panel(Ui& ui);
void draw_contrast_panel(Ui& ui);
void draw_volume_panel(Ui& ui);
/// The choice of volume, MIP or surface. A width of 0 takes what the labels need.
void draw_mode_choice(Ui& ui, const std::string& id, float width);
void draw_camera_panel(Ui& ui);
void draw_crop_panel(Ui& ui);
void draw_measure_panel(Ui& ui);

}  // namespace voxloupe
