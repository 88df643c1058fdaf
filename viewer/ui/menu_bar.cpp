#include "viewer/ui/actions.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/chrome.hpp"
#include "viewer/ui/panes/layouts.hpp"

namespace voxloupe {
namespace {

constexpr double kConfirmationSeconds = 5;
constexpr double kMenusWidth = 380;

void draw_item(Ui& ui, const Action& action) {
  const char* key = action.keys.empty() ? nullptr : action.keys.front().c_str();
  const bool checked = action.checked && action.checked(ui);
  if (ImGui::MenuItem(action.label.c_str(), key, checked, is_enabled(action, ui))) {
    ui.attempt([&] { action.run(ui); });
  }
  describe(ui, "menu." + action.label, {});
}

/// The items and submenus under `prefix`, which is empty or ends in a slash.
void draw_menu(Ui& ui, const std::string& prefix) {
  std::vector<std::string> submenus;
  for (const Action& action : actions()) {
    const std::string path = action.menu + "/";
    if (action.menu.empty() || !path.starts_with(prefix)) continue;
    const std::string submenu = path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
    if (std::ranges::find(submenus, submenu) != submenus.end()) continue;
    if (action.starts_group && !prefix.empty()) ImGui::Separator();
    if (submenu.empty()) {
      draw_item(ui, action);
      continue;
    }
    submenus.push_back(submenu);
    // A menu that is taller than the room below the bar would open under the pointer, and take its click.
    const float room = ImGui::GetIO().DisplaySize.y - px(48);
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, std::max(room, px(48))});
    if (ImGui::BeginMenu(submenu.c_str())) {
      draw_menu(ui, prefix + submenu + "/");
      if (ui.take_key("Esc")) ImGui::CloseCurrentPopup();
      ImGui::EndMenu();
    }
    describe(ui, "menu." + submenu, {});
  }
}

/// It ends at `end`, and may reach back to the start of the area.
void draw_confirmation(Ui& ui, const Rect& area, double end) {
  const double left = ui.confirmation_time + kConfirmationSeconds - ImGui::GetTime();
  if (ui.confirmation.empty() || left <= 0) return;
  ui.wake_in(left);
  const std::string words = elided(ui.confirmation, float(end - area.origin.x));
  const glm::dvec2 size = from_imgui(ImGui::CalcTextSize(words.c_str()));
  ImGui::GetWindowDrawList()->AddText(to_imgui(glm::round(glm::dvec2(end - size.x, area.center().y - size.y / 2))),
                                      color::kAccent, words.c_str());
}

void draw_layout_buttons(Ui& ui, const Rect& area) {
  Arrangement& arrangement = ui.workspace.arrangement;
  std::vector<Choice> choices;
  int current = 0;
  for (const LayoutSpec& spec : layouts()) {
    if (spec.layout == arrangement.layout) current = int(choices.size());
    choices.push_back({spec.label, spec.tip});
  }
  const float width = natural_width(choices);
  const double margin = std::floor((area.size.y - ImGui::GetFrameHeight()) / 2);
  ImGui::SetCursorScreenPos(to_imgui({area.end().x - width - px(8), area.origin.y + margin}));
  if (const auto picked = segmented(ui, "layout", choices, current, width))
    arrangement.choose(layouts()[*picked].layout);
  if (area.size.x < width + px(110)) return;  // a narrow window has the loupe only in its menu
  draw_loupe_switch(ui, {area.end().x - width - px(20), area.origin.y + margin});
  draw_confirmation(ui, area, ImGui::GetItemRectMin().x - px(20));
}

}  // namespace

void draw_menu_bar(Ui& ui, const Rect& area) {
  // An ImGui menu bar is as high as a frame, and clips what is beside it, so the buttons have an area of their own.
  const glm::dvec2 menus(px(kMenusWidth), 0);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), float(area.size.y - ImGui::GetFontSize()) / 2});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(16), px(10)});
  begin_area("menu", {area.origin, {menus.x, area.size.y}}, color::kBar, {0, 0},
             ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoScrollbar);
  if (ImGui::BeginMenuBar()) {
    ImGui::SetCursorPosX(px(8));
    draw_menu(ui, "");
    ImGui::EndMenuBar();
  }
  ImGui::End();
  ImGui::PopStyleVar(2);

  begin_area("layouts", {area.origin + menus, area.size - menus}, color::kBar);
  draw_layout_buttons(ui, {area.origin + menus, area.size - menus});
  ImGui::End();
}

}  // namespace voxloupe
