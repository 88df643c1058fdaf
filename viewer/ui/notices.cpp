#include "viewer/ui/chrome.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

void draw_progress(double fraction) {
  const Rect bar{from_imgui(ImGui::GetCursorScreenPos()), {ImGui::GetContentRegionAvail().x, px(4)}};
  ImGui::Dummy(to_imgui(bar.size));
  // Work that has not said how far it is gets a piece that goes to and fro.
  const double from = fraction > 0 ? 0 : 0.375 * (1 - std::cos(3 * ImGui::GetTime()));
  const double to = fraction > 0 ? std::min(fraction, 1.0) : from + 0.25;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(bar.origin), to_imgui(bar.end()), color::kHovered, px(2));
  list.AddRectFilled(to_imgui(bar.origin + bar.size * glm::dvec2(from, 0)),
                     to_imgui(bar.origin + bar.size * glm::dvec2(to, 1)), color::kAccent, px(2));
}

void draw_job(Ui& ui, const Jobs::Status& job) {
  const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(72);
  ImGui::AlignTextToFramePadding();
  text(elided(job.title, end - px(24)));
  ui.texts["job"] = job.title;
  ImGui::SameLine(end);
  if (button(ui, "job.cancel", "Cancel", {"Stop, and keep what is open", "Esc"}) || ui.take_key("Esc")) {
    ui.jobs.cancel(job.id);
  }
  draw_progress(job.fraction);
}

/// Returns whether it was dismissed.
bool draw_message(Ui& ui, const Message& message) {
  const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight();
  ImGui::AlignTextToFramePadding();
  text(message.error ? icon::kWarning : icon::kInfo, message.error ? color::kError : color::kAccent);
  ImGui::SameLine(0, px(10));
  ImGui::PushTextWrapPos(end - px(6));
  text(message.text);
  ImGui::PopTextWrapPos();
  ImGui::SameLine(end);
  return icon_button(ui, "message.dismiss", icon::kClose, {"Dismiss", "Esc"}) || ui.take_key("Esc");
}

}  // namespace

void draw_notices(Ui& ui, const Rect& area) {
  const std::vector<Jobs::Status> jobs = ui.jobs.running();
  std::vector<Message>& messages = ui.workspace.messages;
  if (jobs.empty() && messages.empty()) return;

  const bool alone = ui.view().empty() && messages.empty();
  ImGui::SetNextWindowPos(to_imgui(alone ? area.center() : glm::dvec2(area.center().x, area.end().y - px(56))), 0,
                          {0.5F, alone ? 0.5F : 1});
  ImGui::SetNextWindowSize({std::min(px(messages.empty() ? 400 : 560), float(area.size.x) - px(24)), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin("notices", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNavFocus |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  int index = 0;
  std::erase_if(messages, [&](const Message& message) {
    ImGui::PushID(index++);
    const bool dismissed = draw_message(ui, message);
    ImGui::PopID();
    return dismissed;
  });
  for (const Jobs::Status& job : jobs) {
    ImGui::PushID(-job.id);
    draw_job(ui, job);
    ImGui::PopID();
  }
  ImGui::End();
}

}  // namespace voxloupe
