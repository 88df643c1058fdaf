#include "viewer/ui/choices.hpp"

#include <cctype>

#include "core/support/letters.hpp"

namespace voxloupe {
namespace {

constexpr double kSegmentPadding = 24;
constexpr double kSwatchWidth = 44;

/// An option's swatch and label, from the left end of a line of text.
void draw_option(const DropdownStyle& style, int index, const std::string& label, glm::dvec2 at) {
  if (style.swatch) {
    style.swatch(index, {at + glm::dvec2(0, px(2)), {px(kSwatchWidth), ImGui::GetFontSize() - 2 * px(2)}});
    at.x += px(kSwatchWidth + 8);
  }
  ImGui::GetWindowDrawList()->AddText(to_imgui(at), ImGui::GetColorU32(color::kText), label.c_str());
}

}  // namespace

float natural_width(std::span<const Choice> choices) {
  float width = 0;
  for (const Choice& choice : choices) width += ImGui::CalcTextSize(choice.label.c_str()).x + px(kSegmentPadding);
  return width;
}

std::optional<int> segmented(Ui& ui, const std::string& id, std::span<const Choice> choices, int current, float width) {
  const Rect whole = next_control_area(width);
  const double padding = px(kSegmentPadding) + (whole.size.x - natural_width(choices)) / double(choices.size());
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(whole.origin), to_imgui(whole.end()), ImGui::GetColorU32(color::kField), px(5));

  std::optional<int> picked;
  double left = whole.origin.x;
  for (int i = 0; i < int(choices.size()); ++i) {
    const Choice& choice = choices[i];
    const glm::dvec2 label_size = from_imgui(ImGui::CalcTextSize(choice.label.c_str()));
    const double right = left + label_size.x + padding;
    const Rect part{{std::round(left), whole.origin.y}, {std::round(right) - std::round(left), whole.size.y}};
    left = right;
    if (padding < px(4)) ui.texts["cut." + id] = choice.label;
    if (i > 0) ImGui::SameLine(0, 0);
    const std::string name = id + "." + choice.label;
    if (ImGui::InvisibleButton(name.c_str(), to_imgui(glm::max(part.size, 1.0)))) picked = i;
    const bool hovered = ImGui::IsItemHovered();
    if (i == current || hovered) {
      const double inset = px(2);
      list.AddRectFilled(to_imgui(part.origin + inset), to_imgui(part.end() - inset),
                         ImGui::GetColorU32(i == current ? color::kSelected : color::kHovered), px(4));
    }
    list.AddText(to_imgui(glm::round(part.center() - label_size / 2.0)),
                 ImGui::GetColorU32(i == current || hovered || current < 0 ? color::kText : color::kDim),
                 choice.label.c_str());
    describe(ui, name, choice.tip);
  }
  return picked;
}

std::optional<int> dropdown(Ui& ui, const std::string& id, std::span<const Choice> choices, int current, const Tip& tip,
                            const DropdownStyle& style, const std::string& shown) {
  const Rect box = next_control_area(style.width);
  if (button(ui, id, "", tip, float(box.size.x))) ImGui::OpenPopup(id.c_str());
  mark_last_item(style.mark);
  const glm::dvec2 padding = from_imgui(ImGui::GetStyle().FramePadding);
  const std::string& label = shown.empty() ? choices[current].label : shown;
  draw_option(style, current, label, box.origin + padding);
  const double taken = padding.x + (style.swatch ? px(kSwatchWidth + 8) : 0) + ImGui::CalcTextSize(label.c_str()).x;
  if (taken > box.size.x - px(15)) ui.texts["cut." + id] = label;
  ImGui::GetWindowDrawList()->AddText(to_imgui({box.end().x - px(15), box.origin.y + padding.y}),
                                      ImGui::GetColorU32(color::kDim), icon::kDown);
  if (!ImGui::IsPopupOpen(id.c_str())) return std::nullopt;

  // The list opens upwards where there is no room below.
  const double height = double(choices.size()) * (ImGui::GetFontSize() + px(8)) + px(12);
  const bool up = box.end().y + height > ImGui::GetIO().DisplaySize.y;
  ImGui::SetNextWindowPos(to_imgui({box.origin.x, up ? box.origin.y - px(2) : box.end().y + px(2)}), 0,
                          {0, up ? 1.0F : 0.0F});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(8)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(8)});
  std::optional<int> picked;
  if (ImGui::BeginPopup(id.c_str(), ImGuiWindowFlags_NoMove)) {
    float width = float(box.size.x) - 2 * px(8);
    for (const Choice& choice : choices) width = std::max(width, ImGui::CalcTextSize(choice.label.c_str()).x);
    for (int i = 0; i < int(choices.size()); ++i) {
      const std::string name = id + "." + choices[i].label;
      const glm::dvec2 at = from_imgui(ImGui::GetCursorScreenPos());
      if (ImGui::Selectable(("##" + name).c_str(), i == current, 0, {width, 0})) picked = i;
      draw_option(style, i, choices[i].label, at);
      describe(ui, name, choices[i].tip);
    }
    if (ui.take_key("Esc")) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  ImGui::PopStyleVar(2);
  return picked;
}

std::string label_from_name(std::string_view name) {
  std::string label(name);
  std::ranges::replace(label, '-', ' ');
  return capitalized(label);
}

}  // namespace voxloupe
