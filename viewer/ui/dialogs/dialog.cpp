#include "viewer/ui/dialogs/dialog.hpp"

#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

constexpr double kFadeSeconds = 0.25;  // ImGui takes nearly so long to dim what is behind a dialog

/// Returns whether the close button was pressed.
bool draw_title(Ui& ui, const std::string& title) {
  const float end = row_end() - ImGui::GetFrameHeight();
  ImGui::AlignTextToFramePadding();
  ImGui::PushFont(bold_font());
  text(elided(title, end - px(30)));
  ImGui::PopFont();
  ImGui::SameLine(end);
  const bool closed = icon_button(ui, "dialog.close", icon::kClose, {"Close", "Esc"});
  ImGui::Dummy({0, px(2)});
  return closed;
}

}  // namespace

void draw_dialog(Ui& ui) {
  if (!ui.dialog) return;
  // Held here, so that the dialog can put another in its place while it draws.
  std::unique_ptr<Dialog> dialog = std::move(ui.dialog);
  if (!ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");

  const glm::dvec2 screen = from_imgui(ImGui::GetIO().DisplaySize);
  const float width = std::min(px(dialog->width()), float(screen.x) - px(32));
  ImGui::SetNextWindowPos(to_imgui(screen / 2.0), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, float(screen.y) - px(32)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(22), px(16)});
  const bool begun = ImGui::BeginPopupModal(
      "dialog", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
  bool stays = true;
  if (begun) {
    if (ImGui::IsWindowAppearing()) ui.dialog_time = ImGui::GetTime();
    if (ImGui::GetTime() < ui.dialog_time + kFadeSeconds) ui.wake_in(0.01);
    const bool closed = draw_title(ui, dialog->title());
    // A list that is open in the dialog has the first claim on Esc.
    stays = dialog->draw(ui) && !closed && !ui.take_key("Esc");
    if (!stays) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  if (stays && !ui.dialog) ui.dialog = std::move(dialog);
}

}  // namespace voxloupe
