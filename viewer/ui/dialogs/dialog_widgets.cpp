#include "viewer/ui/dialogs/dialog_widgets.hpp"

namespace voxloupe {

void align_buttons(int count, float width) {
  const float needed = float(count) * width + float(count - 1) * ImGui::GetStyle().ItemSpacing.x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - needed));
}

bool main_button(Ui& ui, const std::string& id, const char* label, const std::string& tip, float width, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  ImGui::PushStyleColor(ImGuiCol_Button, color::kAccent);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, faded(color::kAccent, 0.85));
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, faded(color::kAccent, 0.7));
  ImGui::PushStyleColor(ImGuiCol_Text, color::kBar);
  const bool pressed = button(ui, id, label, {tip, "Enter"}, width);
  ImGui::PopStyleColor(4);
  ImGui::EndDisabled();
  return enabled && (pressed || ui.take_key("Enter"));
}

std::optional<bool> accept_or_cancel(Ui& ui, const char* label, const std::string& tip, bool enabled) {
  align_buttons(2, px(96));
  const bool cancelled = button(ui, "dialog.cancel", "Cancel", {"Leave things as they are", "Esc"}, px(96));
  ImGui::SameLine();
  if (main_button(ui, "dialog.accept", label, tip, px(96), enabled)) return true;
  return cancelled ? std::optional(false) : std::nullopt;
}

int list_row(Ui& ui, const std::string& id, const char* glyph, const std::string& label, const std::string& detail,
             bool selected, const Tip& tip) {
  const Rect area = next_control_area();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGui::InvisibleButton(escaped(id).c_str(), to_imgui(glm::max(area.size, 1.0)));
  ImGui::PopStyleVar();
  const bool hovered = ImGui::IsItemHovered();
  const bool clicked = ImGui::IsItemClicked();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (selected || hovered) {
    list.AddRectFilled(to_imgui(area.origin), to_imgui(area.end()), selected ? color::kSelected : color::kField, px(5));
  }
  const glm::dvec2 start = area.origin + from_imgui(ImGui::GetStyle().FramePadding);
  const std::string aside = escaped(detail);
  const float detail_width = detail.empty() ? 0 : ImGui::CalcTextSize(aside.c_str()).x + px(10);
  const std::string shown = elided(label, float(area.size.x) - px(42) - detail_width);
  list.AddText(to_imgui(start), color::kDim, glyph);
  list.AddText(to_imgui(start + glm::dvec2(px(24), 0)), color::kText, shown.c_str());
  list.AddText(to_imgui({area.end().x - detail_width, start.y}), color::kDim, aside.c_str());
  describe(ui, id, tip.text.empty() && shown != escaped(label) ? Tip{label} : tip);
  if (!clicked) return 0;
  return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) ? 2 : 1;
}

void begin_list(const char* name, glm::dvec2 size) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, color::kPanel);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(6));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(4), px(4)});
  // A border is what gives a child its padding. The theme draws none.
  ImGui::BeginChild(name, to_imgui(size), true);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

void scroll_list_to(int index) {
  ImGui::SetScrollY(std::max((float(index) + 0.5F) * ImGui::GetFrameHeight() - ImGui::GetWindowHeight() / 2, 0.0F));
}

void dialog_row(const char* label, const std::string& words) {
  const float start = ImGui::GetCursorPosX();
  text(label, color::kDim);
  ImGui::SameLine(start + px(96));
  wrapped_text(words, color::kText);
}

}  // namespace voxloupe
