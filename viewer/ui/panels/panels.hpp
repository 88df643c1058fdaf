#pragma once

#include "viewer/ui/actions.hpp"
#include "viewer/ui/panes/compare_picture.hpp"

namespace voxloupe {

// The sections of the side panel. They are drawn only while the view has a layer.

void draw_layers_panel(Ui& ui);
bool has_channels(const Ui& ui);
/// Whether each channel of the selected layer's file is a layer already.
bool channels_are_layers(const Ui& ui);
void draw_channels_panel(Ui& ui);
void draw_field_panel(Ui& ui);
void draw_compare_panel(Ui& ui);
void draw_sampler_panel(Ui& ui);
/// The part of Compare that chooses the left side's sampler.
void draw_left_sampler(Ui& ui);
void draw_slice_panel(Ui& ui);
void draw_contrast_panel(Ui& ui);
bool shows_labels(const Ui& ui);
void draw_labels_panel(Ui& ui);
void draw_volume_panel(Ui& ui);
/// The choice of a mode for all layers at once: a row of buttons or, with `list_width`, a drop-down list.
void draw_shared_mode_choice(Ui& ui, const std::string& id, std::optional<float> list_width);
void draw_camera_panel(Ui& ui);
/// The rows of the 3D section that path tracing adds.
void draw_lighting_choice(Ui& ui);
void draw_light_panel(Ui& ui);
void draw_crop_panel(Ui& ui);
void draw_measure_panel(Ui& ui);

struct Section {
  const char* title;
  void (*draw)(Ui&);
  bool starts_open = true;
  bool (*applies)(const Ui&) = nullptr;   // null for always
  bool (*is_minor)(const Ui&) = nullptr;  // so that it starts folded after all
};

inline constexpr Section kSections[] = {
    {"Layers", draw_layers_panel},                                               //
    {"Channels", draw_channels_panel, true, has_channels, channels_are_layers},  //
    {"Compare", draw_compare_panel, true, comparing},                            //
    {"Sampler", draw_sampler_panel},                                             //
    {"Slice", draw_slice_panel},                                                 //
    {"Contrast", draw_contrast_panel, true, with_image},                         //
    {"Labels", draw_labels_panel, true, shows_labels},                           //
    {"3D", draw_volume_panel},                                                   //
    {"Camera", draw_camera_panel, false},                                        //
    {"Light", draw_light_panel, false},                                          //
    {"Crop", draw_crop_panel, false},                                            //
    {"Measure", draw_measure_panel, false},                                      //
    {"Field", draw_field_panel, false},
};

}  // namespace voxloupe
