#include "viewer/ui/ui.hpp"

#include "core/support/failure.hpp"
#include "viewer/state/time_edits.hpp"
#include "viewer/ui/actions.hpp"
#include "viewer/ui/chrome.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/dialogs/leave_dialogs.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

constexpr double kLoupeWidth = 300;

void continue_drag(Ui& ui) {
  if (!ui.drag) return;
  View& view = ui.view();
  // A task, a resize or playback has changed the view, so the rest of the drag starts from there.
  if (view != ui.drag->latest) {
    if (!keeps_layers(ui.drag->start, view)) return ui.drag.reset();
    ui.drag->start = view;
    ui.drag->from = ui.drag->to;
  }
  view = ui.drag->start;
  if (ui.take_key("Esc")) return ui.drag.reset();
  ui.drag->to = glm::floor(ui.pointer() - ui.drag->origin) + 0.5;
  ui.drag->apply(view, ui.drag->from, ui.drag->to);
  ui.drag->latest = view;
  ImGui::SetMouseCursor(ui.drag->cursor);
  if (!ImGui::IsMouseDown(ui.drag->button)) ui.drag.reset();
}

void open_dropped(Ui& ui, const std::vector<std::filesystem::path>& paths, bool as_overlays) {
  std::vector<FileRequest> files;
  files.reserve(paths.size());
  for (const auto& path : paths) files.push_back({path});
  if (!files.empty()) open_files(ui, std::move(files), as_overlays);
}

Gesture gesture_of(const Ui& ui, const FrameInput& input) {
  const ImGuiIO& io = ImGui::GetIO();
  Gesture gesture{.pressed = input.chord.ends_with("Tab") || input.chord == "Enter",
                  .held = ui.drag || ImGui::IsAnyItemActive() || ImGui::IsAnyMouseDown(),
                  .time = ImGui::GetTime(),
                  .playing = ui.workspace.playback.playing};
  for (const int button : {0, 1, 2}) gesture.pressed |= ImGui::IsMouseClicked(button);
  if (io.MouseWheel != 0 || io.MouseWheelH != 0) {
    const std::string_view pane = ui.hovered_pane ? name_of(*ui.hovered_pane) : "";
    gesture.run = fmt::format("wheel {} {} {}", pane, io.KeyCtrl, io.KeyShift);
  }
  for (const char* key : {"Up", "Down", "Left", "Right"}) {
    if (input.chord.ends_with(key)) gesture.run = input.chord;
  }
  return gesture;
}

}  // namespace

int Ui::wheel_notches() {
  double whole = 0;
  wheel_steps = std::modf(wheel_steps + ImGui::GetIO().MouseWheel, &whole);
  return int(whole);
}

void Ui::attempt(const std::function<void()>& action) const {
  try {
    action();
  } catch (const std::exception& error) {
    workspace.report({sentence_of(error)});
  }
}

void update_controller(Ui& ui) {
  Controller& controller = ui.controller;
  controller.holds_statistics = ui.histogram_grab || (ui.drag && ui.drag->start.scene != ui.view().scene);
  ui.workspace.line_width = ui_scale();
  controller.update();
  ui.recovery.update();
  // A drag goes on under new voxels.
  if (ui.drag && keeps_layers(ui.drag->start, ui.view())) {
    controller.bind(ui.drag->start);
    controller.bind(ui.drag->latest);
  }
  if (!ui.workspace.clipboard.empty()) ImGui::SetClipboardText(std::exchange(ui.workspace.clipboard, {}).c_str());
  if (!ui.workspace.confirmation.empty()) ui.confirm(std::exchange(ui.workspace.confirmation, {}));
  if (const auto question = ui.dialog ? std::nullopt : controller.take_question()) {
    ui.dialog = make_question_dialog(ui, *question);
  }
}

void draw_ui(Ui& ui, const FrameInput& input) {
  if (input.any) ui.last_input_time = ImGui::GetTime();
  const bool closes_dialog = ui.dialog && input.chord == "Esc";
  ui.chord = ImGui::GetIO().WantTextInput && !closes_dialog ? "" : input.chord;
  const bool in_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (ui.drag) {
    continue_drag(ui);
  } else if (!in_popup && ui.workspace.tool != Tool::Crosshair && ui.take_key("Esc")) {
    choose_tool(ui.workspace, Tool::Crosshair);
  } else if (!in_popup && run_shortcut(ui, ui.chord)) {
    ui.chord.clear();
  }
  ui.hovered_pane.reset();
  ui.cropping = false;
  ui.pointed_at.reset();
  ui.wake_after.reset();
  ui.rects.clear();
  ui.texts.clear();

  Arrangement& arrangement = ui.workspace.arrangement;
  const glm::dvec2 size = from_imgui(ImGui::GetIO().DisplaySize);
  const Rect menu{{0, 0}, {size.x, px(38)}};
  const Rect status{{0, size.y - px(28)}, {size.x, px(28)}};
  const Rect middle{{0, menu.size.y + px(1)}, {size.x, status.origin.y - menu.size.y - 2 * px(1)}};
  const double panel_width = arrangement.show_panel ? px(arrangement.panel_width) : 0;
  const Rect panel{middle.origin, {panel_width, middle.size.y}};
  const glm::dvec2 beside(arrangement.show_panel ? panel_width + px(kDividerWidth) : 0, 0);
  const bool with_loupe = arrangement.show_loupe && !ui.view().empty();
  const glm::dvec2 loupe_room(with_loupe ? px(kLoupeWidth) : 0, 0);
  const Rect panes{middle.origin + beside, middle.size - beside - loupe_room};

  draw_menu_bar(ui, menu);
  if (arrangement.show_panel) draw_side_panel(ui, panel);
  begin_area("panes", {middle.origin, middle.size - loupe_room}, color::kGap);
  if (arrangement.show_panel) {
    const Rect gap{{panel_width, middle.origin.y}, {px(kDividerWidth), middle.size.y}};
    if (const auto x = divider(ui, "panel", gap, 0))
      arrangement.panel_width = std::clamp(*x / ui_scale(), 320.0, 520.0);
  }
  if (!input.minimized) advance_playback(ui.view(), ui.workspace.playback, ImGui::GetTime());
  draw_panes(ui, panes);
  ImGui::End();
  if (with_loupe) draw_loupe(ui, {{panes.end().x, middle.origin.y}, {loupe_room.x, middle.size.y}});
  draw_status_bar(ui, status);
  draw_dialog(ui);
  draw_notices(ui, panes);
  open_dropped(ui, input.dropped, panel.contains(ui.pointer()));
  ui.controller.commit(gesture_of(ui, input));
}

}  // namespace voxloupe
