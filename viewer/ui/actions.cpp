#include "viewer/ui/actions.hpp"

#include "core/scene/presets.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/linked_planes.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/sampler_edits.hpp"
#include "viewer/state/time_edits.hpp"
#include "viewer/ui/field_commands.hpp"
#include "viewer/ui/history_actions.hpp"
#include "viewer/ui/measure_actions.hpp"
#include "viewer/ui/panes/layouts.hpp"

namespace voxloupe {
namespace {

bool with_crop(const Ui& ui) { return with_volume(ui) && ui.view().style.cropped(); }
bool with_time(const Ui& ui) { return frame_count(ui.view()) > 1; }

/// The key of Compare or Single, pressed again, goes back.
Action layout(Layout which) {
  const auto run = [which](Ui& ui) {
    Arrangement& arrangement = ui.workspace.arrangement;
    if (which == Layout::Single) arrangement.single = ui.hovered_pane.value_or(arrangement.single);
    if (which == Layout::SliceAnd3d) return arrangement.choose(which);
    arrangement.toggle(which);
  };
  const auto checked = [which](const Ui& ui) { return ui.workspace.arrangement.layout == which; };
  return {"View", layout_spec(which).label, {layout_spec(which).tip.key}, run, nullptr, checked};
}

Action align(const char* label, const char* key, int axis) {
  return {"View", label, {key}, [axis](Ui& ui) { align_plane(ui.view(), axis); }, with_volume};
}

Action step(const char* label, std::vector<std::string> keys, int voxels) {
  return {"", label, std::move(keys),
          [voxels](Ui& ui) { step_pane(ui.view(), ui.hovered_pane.value_or(PaneId::Slice), voxels); }, with_plane};
}

void switch_filter(Ui& ui) {
  set_filter(ui.view(), ui.view().scene.sampler.filter == Filter::Point ? Filter::Linear : Filter::Point);
}

void automatic_contrast(Ui& ui) {
  View& view = ui.view();
  const std::size_t index = windowed_layer(view.scene, ui.workspace.selected_index());
  view.scene.layers[index].window = automatic_window(view.scene.layers[index], statistics_of(view.scene.layers[index]));
}

/// The pane under the pointer; elsewhere, all.
void reset(Ui& ui) {
  if (!shows_volume(ui.hovered_pane.value_or(PaneId::Slice))) reset_plane(ui.view());
  if (shows_volume(ui.hovered_pane.value_or(PaneId::Volume))) reset_camera(ui.view());
}

std::vector<Action> view_actions() {
  return {
      layout(Layout::SliceAnd3d),
      layout(Layout::Compare),
      layout(Layout::FourUp),
      layout(Layout::Single),
      group({"View", "Point or linear filter", {"F"}, switch_filter, with_volume}),
      {"View", "Automatic contrast", {"A"}, automatic_contrast, with_volume},
      group(align("Slice across x", "X", 0)),
      align("Slice across y", "Y", 1),
      align("Slice across z", "Z", 2),
      {"View",
       "Neurological convention",
       {},
       [](Ui& ui) { set_neurological(ui.view(), !ui.view().neurological); },
       with_volume,
       [](const Ui& ui) { return ui.view().neurological; }},
      {"View",
       "Spacing and details…",
       {},
       [](Ui& ui) { ui.dialog = make_details_dialog(ui.workspace.selected_layer()); },
       with_volume},
      {"View", "Crop 3D to the slice", {"Shift+C"}, [](Ui& ui) { crop_to_slice(ui.view()); }, with_plane},
      {"View", "Show all in 3D", {"Shift+A"}, [](Ui& ui) { uncrop(ui.view()); }, with_crop},
      {"View", "Reset", {"R"}, reset, with_volume},
      group(flag_switch("View", "Side panel", "B", &Arrangement::show_panel)),
      flag_switch("View", "Crosshair", "H", &Arrangement::show_crosshair),
      flag_switch("View", "Letters, scale and box", "L", &Arrangement::show_annotations),
      flag_switch("View", "Colour bar", "K", &Arrangement::show_color_bar),
      {"View",
       "Orthographic",
       {"O"},
       [](Ui& ui) { ui.view().camera.orthographic ^= true; },
       with_volume,
       [](const Ui& ui) { return ui.view().camera.orthographic; }},
      {"View",
       "Play",
       {"Space"},
       [](Ui& ui) { ui.workspace.playback.playing ^= true; },
       with_time,
       [](const Ui& ui) { return ui.workspace.playback.playing; }},
      {"", "Next frame or push", {"Shift+Right"}, [](Ui& ui) { step_time(ui, 1); }, with_volume},
      {"", "Previous frame or push", {"Shift+Left"}, [](Ui& ui) { step_time(ui, -1); }, with_volume},
  };
}

std::vector<Action> slice_actions() {
  return {
      step("Next slice", {"Up", "Right"}, 1),
      step("Previous slice", {"Down", "Left"}, -1),
      step("Ten slices on", {"Page Up"}, 10),
      step("Ten slices back", {"Page Down"}, -10),
  };
}

std::vector<Action> help_actions() {
  return {
      {"Help", "Find an action…", {"Ctrl+K"}, [](Ui& ui) { ui.dialog = make_action_dialog(); }},
      {"Help", "Mouse and keys", {"F1"}, [](Ui& ui) { ui.dialog = make_help_dialog(); }},
      {"Help", "About voxloupe", {}, [](Ui& ui) { ui.dialog = make_about_dialog(); }},
  };
}

std::vector<Action> list_actions() {
  std::vector<Action> all;
  for (const auto list : {file_actions, view_actions, history_actions, measure_actions, slice_actions, field_actions,
                          help_actions, panel_actions})
    std::ranges::move(list(), std::back_inserter(all));
  return all;
}

}  // namespace

Action flag_switch(const char* menu, const char* label, const char* key, bool Arrangement::*flag) {
  return {.menu = menu,
          .label = label,
          .keys = {key},
          .run = [flag](Ui& ui) { ui.workspace.arrangement.*flag ^= true; },
          .checked = [flag](const Ui& ui) { return ui.workspace.arrangement.*flag; }};
}

const std::vector<Action>& actions() {
  static const std::vector<Action> all = list_actions();
  return all;
}

bool run_shortcut(Ui& ui, const std::string& chord) {
  for (const Action& action : actions()) {
    if (std::ranges::find(action.keys, chord) == action.keys.end()) continue;
    if (is_enabled(action, ui)) ui.attempt([&] { action.run(ui); });
    return true;
  }
  return false;
}

}  // namespace voxloupe
