#include "viewer/ui/theme.hpp"

#include <initializer_list>

#include "viewer/ui/fonts.hpp"

namespace voxloupe {

void apply_theme() {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  style.WindowPadding = {px(12), px(10)};
  style.FramePadding = {px(8), px(4)};
  style.ItemSpacing = {px(6), px(6)};
  style.ItemInnerSpacing = {px(7), px(4)};
  style.CellPadding = {px(8), px(3)};
  style.WindowMinSize = {1, 1};
  style.WindowBorderSize = style.ChildBorderSize = 0;
  style.PopupBorderSize = 1;
  style.FrameRounding = style.GrabRounding = px(5);
  style.WindowRounding = style.PopupRounding = style.ScrollbarRounding = px(7);
  style.ScrollbarSize = style.GrabMinSize = px(10);
  style.DisabledAlpha = 0.4F;

  const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
  };
  set(color::kText, {ImGuiCol_Text});
  set(color::kDim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set(color::kPopup, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  set(color::kField, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TableHeaderBg});
  set(color::kHovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Header,
                        ImGuiCol_HeaderHovered, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab,
                        ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(color::kSelected, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
  set(faded(color::kAccent, 0.4), {ImGuiCol_TextSelectedBg});
  set(0, {ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
  set(faded(hex_color(0), 0.55), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace voxloupe
