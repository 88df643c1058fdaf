#pragma once

#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {

/// Something that the user can ask for. The menus, the shortcuts and the help are all made from the list of these.
struct Action {
  std::string menu;  // "View", or "File/Phantoms" for a submenu; empty for an action that is in none
  std::string label;
  std::vector<std::string> keys;  // as chord_of spells them; menus show the first
  std::function<void(Ui&)> run;
  bool (*enabled)(const Ui&) = nullptr;    // null for always
  std::function<bool(const Ui&)> checked;  // empty for no tick
  bool starts_group = false;               // a line is drawn above it
};

inline Action group(Action action) {
  action.starts_group = true;
  return action;
}

inline bool with_volume(const Ui& ui) { return !ui.view().empty(); }
inline bool with_plane(const Ui& ui) { return has_plane(ui.view()); }
inline bool with_image(const Ui& ui) {
  return with_volume(ui) && ui.workspace.selected_layer().style == LayerStyle::Image;
}
inline bool with_vectors(const Ui& ui) { return with_volume(ui) && could_be_vectors(ui.workspace.selected_layer()); }

/// An item that turns one of the arrangement's flags on and off.
Action flag_switch(const char* menu, const char* label, const char* key, bool Arrangement::*flag);

/// The File and Edit menus.
std::vector<Action> file_actions();

/// The side panel's choices, which are in no menu and can be found by name.
std::vector<Action> panel_actions();

/// In the order of the menus.
const std::vector<Action>& actions();

inline bool is_enabled(const Action& action, const Ui& ui) { return action.enabled == nullptr || action.enabled(ui); }

/// Returns whether an action has this key.
bool run_shortcut(Ui& ui, const std::string& chord);

}  // namespace voxloupe
