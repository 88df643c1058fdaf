#include "viewer/ui/choices.hpp"
#include "viewer/ui/chrome.hpp"
#include "viewer/ui/panels/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

bool starts_open(const Ui& ui, const Section& section) {
  return section.starts_open && (section.is_minor == nullptr || !section.is_minor(ui));
}

/// The reference lasts until the next call.
bool& is_open(const Ui& ui, const Section& section) {
  const bool at_first = starts_open(ui, section);
  return *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(section.title) + int(at_first), at_first);
}

/// Those that are seldom wanted share one line while they are folded.
void draw_folded(Ui& ui, const std::vector<const Section*>& folded) {
  std::vector<Choice> choices;
  choices.reserve(folded.size());
  for (const Section* section : folded) choices.push_back({section->title, {"Unfold this section"}});
  if (const auto picked = segmented(ui, "section", choices, -1)) is_open(ui, *folded[*picked]) = true;
}

/// Returns whether the section is open.
bool draw_heading(Ui& ui, const Section& section, bool first) {
  const glm::dvec2 origin = from_imgui(ImGui::GetCursorScreenPos());
  const glm::dvec2 size(ImGui::GetContentRegionAvail().x, px(24));
  bool& open = is_open(ui, section);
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
  std::vector<const Section*> folded;
  for (const Section& section : kSections) {
    if (ui.view().empty() || (section.applies != nullptr && !section.applies(ui))) continue;
    if (!starts_open(ui, section) && !is_open(ui, section)) {
      folded.push_back(&section);
    } else if (draw_heading(ui, section, &section == kSections)) {
      section.draw(ui);
      ImGui::Dummy({0, px(3)});
    } else {
      ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(2));
    }
  }
  if (!folded.empty()) draw_folded(ui, folded);
  ImGui::Dummy({0, 0});
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace voxloupe
