#pragma once

#include "viewer/ui/panes/compare_picture.hpp"

namespace voxloupe {

// The sections of the side panel. They are drawn only while the view has a layer.

void draw_layers_panel(Ui& ui);
bool has_channels(const Ui& ui);
void draw_channels_panel(Ui& ui);
void draw_field_panel(Ui& ui);
void draw_compare_panel(Ui& ui);
void draw_sampler_panel(Ui& ui);
void draw_slice_panel(Ui& ui);
void draw_contrast_panel(Ui& ui);
void draw_volume_panel(Ui& ui);
/// The choice of volume, MIP or surface for all layers at once. None is lit while the visible layers differ.
void draw_shared_mode_choice(Ui& ui, const std::string& id);
void draw_camera_panel(Ui& ui);
void draw_crop_panel(Ui& ui);
void draw_measure_panel(Ui& ui);

struct Section {
  const char* title;
  void (*draw)(Ui&);
  bool starts_open = true;
  bool (*applies)(const Ui&) = nullptr;  // null for always
};

inline constexpr Section kSections[] = {
    {"Layers", draw_layers_panel},                          //
    {"Channels", draw_channels_panel, true, has_channels},  //
    {"Field", draw_field_panel, false},                     //
    {"Compare", draw_compare_panel, true, comparing},       //
    {"Sampler", draw_sampler_panel},                        //
    {"Slice", draw_slice_panel},                            //
    {"Contrast", draw_contrast_panel},                      //
    {"3D", draw_volume_panel},                              //
    {"Camera and light", draw_camera_panel, false},         //
    {"Crop", draw_crop_panel, false},                       //
    {"Measure", draw_measure_panel, false},
};

}  // namespace voxloupe
