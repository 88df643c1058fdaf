#pragma once

// All that a script can ask for. To add a call, write its function in one of this folder's files, declare and list it
// here, and give Viewer or Layer a method that makes it. Those about one layer take its id as the argument `layer`.

#include "viewer/script/call.hpp"

namespace voxloupe::script {

constexpr glm::ivec2 kFirstPictureSize{800};  // as the commands have it

// view_calls.cpp
void greet(Call& call);
void quit(Call& call);
void get_settings(Call& call);
void set_settings(Call& call);
void undo(Call& call);
void redo(Call& call);
void go_to_frame(Call& call);
void go_to_slice(Call& call);
void fit_camera(Call& call);
void open_saved(Call& call);
void save(Call& call);

// layer_calls.cpp
void list_layers(Call& call);
void get_layer(Call& call);
void set_look(Call& call);
void place(Call& call);
void move(Call& call);
void remove(Call& call);

// adding_calls.cpp
void add(Call& call);
void set_voxels(Call& call);
void apply(Call& call);

// picture_calls.cpp
void render_picture(Call& call);
void slice_picture(Call& call);
void values_in_slice(Call& call);
void export_figure(Call& call);
void export_as_saved(Call& call);
void add_keyframe(Call& call);

// value_calls.cpp
void sample(Call& call);
void statistics(Call& call);
void voxels(Call& call);
void measure(Call& call);
void save_voxels(Call& call);

// label_calls.cpp
void stats(Call& call);
void save_surface(Call& call);
void open_color_table(Call& call);
void set_label(Call& call);

// notebook_calls.cpp
void set_panes(Call& call);
void next_frame(Call& call);
void take_input(Call& call);

struct NamedCall {
  std::string_view name;
  void (*run)(Call&);
};

constexpr NamedCall kCalls[] = {
    {"greet", greet},
    {"quit", quit},
    {"get_settings", get_settings},
    {"set_settings", set_settings},
    {"undo", undo},
    {"redo", redo},
    {"go_to_frame", go_to_frame},
    {"go_to_slice", go_to_slice},
    {"fit_camera", fit_camera},
    {"open", open_saved},
    {"save", save},
    {"list_layers", list_layers},
    {"get_layer", get_layer},
    {"set_look", set_look},
    {"place", place},
    {"move", move},
    {"remove", remove},
    {"add", add},
    {"set_voxels", set_voxels},
    {"apply", apply},
    {"render", render_picture},
    {"slice", slice_picture},
    {"slice_values", values_in_slice},
    {"export", export_figure},
    {"export_as_saved", export_as_saved},
    {"add_keyframe", add_keyframe},
    {"sample", sample},
    {"statistics", statistics},
    {"voxels", voxels},
    {"measure", measure},
    {"save_voxels", save_voxels},
    {"stats", stats},
    {"save_surface", save_surface},
    {"open_color_table", open_color_table},
    {"set_label", set_label},
    {"set_panes", set_panes},
    {"next_frame", next_frame},
    {"take_input", take_input},
};

}  // namespace voxloupe::script
