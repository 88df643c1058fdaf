#include "viewer/ui/color_field.hpp"

namespace voxloupe {

bool color_field(Ui& ui, const std::string& id, glm::vec3& value, const Tip& tip) {
  const ImGuiColorEditFlags plain = ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop;
  if (ImGui::ColorButton(id.c_str(), {value.r, value.g, value.b, 1}, plain)) ImGui::OpenPopup(id.c_str());
  describe(ui, id, tip);
  if (!ImGui::IsPopupOpen(id.c_str())) return false;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(8)});
  bool changed = false;
  if (ImGui::BeginPopup(id.c_str())) {
    ImGui::SetNextItemWidth(px(190));
    changed = ImGui::ColorPicker3("##picker", &value.r,
                                  plain | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                      ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_DisplayHex);
    describe(ui, id + ".picker", {});
    if (ui.take_key("Esc")) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  ImGui::PopStyleVar();
  return changed;
}

}  // namespace voxloupe
