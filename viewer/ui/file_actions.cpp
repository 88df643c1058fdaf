#include "viewer/state/keyframe_edits.hpp"
#include "viewer/ui/actions.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/dialogs/leave_dialogs.hpp"

namespace voxloupe {
namespace {

bool with_undo(const Ui& ui) { return ui.controller.history().can_undo(); }
bool with_redo(const Ui& ui) { return ui.controller.history().can_redo(); }

void open_volume_or_view(Ui& ui) { ui.dialog = make_open_dialog(ui, false); }
void open_overlay(Ui& ui) { ui.dialog = make_open_dialog(ui, true); }

void save_view_as(Ui& ui) { save_view(ui, true); }
void save_view_again(Ui& ui) { save_view(ui, false); }

void add_keyframe(Ui& ui) {
  store_keyframe(ui.view(), ui.view().keyframes.size());
  ui.confirm(fmt::format("Added keyframe {}", ui.view().keyframes.size()));
}

Action phantom(const char* label, const std::string& name) {
  return {"File/Phantoms", label, {}, [name](Ui& ui) { open_files(ui, {{"phantom:" + name}}, false); }};
}

}  // namespace

std::vector<Action> file_actions() {
  const auto export_picture = [](Ui& ui) { ui.dialog = make_export_dialog(ui); };
  const auto copy_command = [](Ui& ui) { ui.dialog = make_command_dialog(ui); };
  return {
      {"File", "Open…", {"Ctrl+O"}, open_volume_or_view},
      {"File", "Open as overlay…", {"Ctrl+Shift+O"}, open_overlay, with_volume},
      {"File", "Reload", {"F5"}, [](Ui& ui) { ui.controller.reload(); }, with_volume},
      phantom("Head", "head"),
      phantom("Marschner-Lobb signal", "marschner-lobb"),
      phantom("Signed distance field", "distance-field"),
      phantom("Texel test pattern", "texel-pattern"),
      group({"File", "Save view", {"Ctrl+S"}, save_view_again, with_volume}),
      {"File", "Save view as…", {"Ctrl+Shift+S"}, save_view_as, with_volume},
      {"File", "Export picture or movie…", {"Ctrl+E"}, export_picture, with_volume},
      group({"File", "Quit", {"Ctrl+Q"}, quit}),

      {"Edit", "Undo", {"Ctrl+Z"}, [](Ui& ui) { ui.controller.undo(); }, with_undo},
      {"Edit", "Redo", {"Ctrl+Shift+Z", "Ctrl+Y"}, [](Ui& ui) { ui.controller.redo(); }, with_redo},
      group({"Edit", "Copy as command…", {"Ctrl+Shift+C"}, copy_command, with_volume}),
      {"Edit", "Add keyframe", {"Shift+K"}, add_keyframe, with_volume},
  };
}

}  // namespace voxloupe
