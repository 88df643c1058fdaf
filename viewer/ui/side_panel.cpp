#include "viewer/ui/chrome.hpp"
#include "viewer/ui/panels/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

/// Returns whether the section is open.
bool draw_heading(Ui& ui, const Section& section, bool first) {
  const glm::dvec2 origin = from_imgui(ImGui::GetCursorScreenPos());
  const glm::dvec2 size(ImGui::GetContentRegionAvail().x, px(24));
  const bool minor = section.is_minor != nullptr && section.is_minor(ui);
  bool& open =
      *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(section.title) + int(minor), section.starts_open && !minor);
  open ^= ImGui::InvisibleButton(section.title, to_imgui(size));

  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (!first)
    list.AddRectFilled({0, float(origin.y) - px(3)}, {ImGui::GetWindowWidth(), float(origin.y) - px(2)}, color::kGap);
  const double top = origin.y + px(5);
  list.AddText(bold_font(), ImGui::GetFontSize(), to_imgui({origin.x, top}), color::kText, section.title);
  list.AddText(to_imgui({origin.x + size.x - px(open ? 15 : 13), top}),
               ImGui::IsItemHovered() ? color::kText : color::kDim, open ? icon::kDown : icon::kRight);
  const bool shown = open;
  describe(ui, std::string("section.") + section.title, {shown ? "Fold this section" : "Unfold this section"});
  return shown;
}

}  // namespace

void draw_side_panel(Ui& ui, const Rect& area) {
  begin_area("panel", area, color::kPanel, {px(14), px(4)}, 0);
  ui.rects["panel"] = area;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(5), px(5)});
  for (const Section& section : kSections) {
    if (ui.view().empty() || (section.applies != nullptr && !section.applies(ui))) continue;
    if (draw_heading(ui, section, &section == kSections)) {
      section.draw(ui);
      ImGui::Dummy({0, px(3)});
    } else {
      ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(2));
    }
  }
  ImGui::Dummy({0, 0});
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace voxloupe
