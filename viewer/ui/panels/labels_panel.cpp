#include "core/scene/layer_look.hpp"
#include "viewer/ui/panels/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {

bool has_label_names(const Ui& ui) { return !label_looks_of(ui.workspace.selected_layer()).empty(); }

void draw_labels_panel(Ui& ui) {
  constexpr int kMostRows = 7;  // a longer list scrolls
  const std::vector<LabelLook> looks = label_looks_of(ui.workspace.selected_layer());
  const float line = ImGui::GetTextLineHeightWithSpacing();
  if (ImGui::BeginChild("labels", {0, float(std::min(int(looks.size()), kMostRows)) * line})) {
    ImGuiListClipper clipper;
    clipper.Begin(int(looks.size()), line);
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        const glm::dvec2 center = from_imgui(ImGui::GetCursorScreenPos()) + glm::dvec2(px(6), ImGui::GetFontSize() / 2);
        ImGui::GetWindowDrawList()->AddCircleFilled(to_imgui(center), px(5), to_color(color_of(looks[i])));
        ImGui::SetCursorPosX(px(18));
        text(std::to_string(looks[i].label), color::kDim);
        ImGui::SameLine(std::max(px(64), ImGui::GetItemRectSize().x + px(26)));
        text(elided(ui.texts[fmt::format("label.{}", looks[i].label)] = looks[i].name,
                    ImGui::GetContentRegionAvail().x));
      }
    }
  }
  ImGui::EndChild();
}

}  // namespace voxloupe
