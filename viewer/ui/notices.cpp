#include "viewer/ui/chrome.hpp"
#include "viewer/ui/dialogs/leave_dialogs.hpp"
#include "viewer/ui/progress_bar.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

void draw_task(Ui& ui, const TaskList::Status& task) {
  const float end = row_end() - px(72);
  ImGui::AlignTextToFramePadding();
  text(elided(task.title, end - px(24)));
  ui.texts["job"] = task.title;
  ImGui::SameLine(end);
  if (button(ui, "job.cancel", "Cancel", {"Stop, and keep what is open", "Esc"}) || ui.take_key("Esc")) {
    ui.controller.tasks().cancel(task.id);
  }
  progress_bar(task.fraction);
}

/// An icon and a paragraph, which leave room for the next control at `end`.
void draw_notice_text(const Message& message, float end) {
  ImGui::AlignTextToFramePadding();
  text(message.error ? icon::kWarning : icon::kInfo, message.error ? color::kError : color::kAccent);
  ImGui::SameLine(0, px(10));
  ImGui::PushTextWrapPos(end - px(6));
  text(message.text);
  ImGui::PopTextWrapPos();
  ImGui::SameLine(end);
}

void draw_offer(Ui& ui, const std::string& name) {
  const std::string& words = ui.texts["recovery"] =
      fmt::format("voxloupe ended without quitting, and kept its view of {}.", name);
  draw_notice_text({words, false}, row_end() - 2 * px(78));
  if (button(ui, "recovery.restore", "Restore", {"Open that view in place of this one"}, px(75))) restore_view(ui);
  ImGui::SameLine(0, px(6));
  if (button(ui, "recovery.discard", "Discard", {"Forget that view"}, px(75))) ui.recovery.discard();
}

/// Returns whether it was dismissed.
bool draw_message(Ui& ui, const Message& message) {
  draw_notice_text(message, row_end() - ImGui::GetFrameHeight());
  return icon_button(ui, "message.dismiss", icon::kClose, {"Dismiss", "Esc"}) || ui.take_key("Esc");
}

}  // namespace

void draw_notices(Ui& ui, const Rect& area) {
  const std::vector<TaskList::Status> tasks = ui.controller.tasks().shown();
  std::vector<Message>& messages = ui.workspace.messages;
  const std::string offer = ui.recovery.offer();
  if (tasks.empty() && messages.empty() && offer.empty()) return;

  const bool alone = ui.view().empty() && messages.empty();
  ImGui::SetNextWindowPos(to_imgui(alone ? area.center() : glm::dvec2(area.center().x, area.end().y - px(56))), 0,
                          {0.5F, alone ? 0.5F : 1});
  ImGui::SetNextWindowSize(
      {std::min(px(messages.empty() && offer.empty() ? 400 : 560), float(area.size.x) - px(24)), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("notices", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNavFocus |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  if (!offer.empty()) draw_offer(ui, offer);
  int index = 0;
  std::erase_if(messages, [&](const Message& message) {
    ImGui::PushID(index++);
    const bool dismissed = draw_message(ui, message);
    ImGui::PopID();
    return dismissed;
  });
  for (const TaskList::Status& task : tasks) {
    ImGui::PushID(-task.id);
    draw_task(ui, task);
    ImGui::PopID();
  }
  ImGui::End();
}

}  // namespace voxloupe
