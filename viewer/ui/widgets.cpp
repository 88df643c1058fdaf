#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

constexpr double kTooltipDelay = 0.5;  // seconds
constexpr double kLabelWidth = 72;

}  // namespace

void describe(Ui& ui, const std::string& id, const Tip& tip) {
  ui.rects[id] = {from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectSize())};
  if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsAnyItemActive()) tooltip(ui, tip);
}

void tooltip(Ui& ui, const Tip& tip) {
  if (tip.text.empty()) return;
  const double wait = ui.last_input_time + kTooltipDelay - ImGui::GetTime();
  if (wait > 0) return ui.wake_in(wait);
  ui.texts["tooltip"] = tip.text;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(7)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::BeginTooltip();
  if (ImGui::IsWindowAppearing()) ui.wake_in(0.001);  // its first frame is hidden, and only measures it
  ImGui::PushTextWrapPos(px(360));
  text(tip.text);
  if (!tip.key.empty()) {
    ImGui::SameLine(0, px(12));
    ImGui::PushTextWrapPos(-1);
    text(tip.key, color::kAccent);
    ImGui::PopTextWrapPos();
  }
  if (!tip.more.empty()) text(tip.more);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar(3);
}

void begin_area(const char* name, const Rect& area, ImU32 background, glm::dvec2 padding, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(to_imgui(area.origin));
  ImGui::SetNextWindowSize(to_imgui(glm::max(area.size, 1.0)));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, to_imgui(padding));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoNavFocus | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

std::optional<double> divider(Ui& ui, const std::string& id, const Rect& line, int axis) {
  // Of two items that overlap, the first takes the pointer, so dividers come before the panes that they reach into.
  glm::dvec2 reach(0);
  reach[axis] = px(4);
  ImGui::SetCursorScreenPos(to_imgui(line.origin - reach));
  ImGui::InvisibleButton(id.c_str(), to_imgui(glm::max(line.size + 2.0 * reach, 1.0)));
  ui.rects["divider." + id] = line;
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(line.origin), to_imgui(line.end()), color::kAccent);
  }
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return std::nullopt;
  return ui.pointer()[axis] - line.size[axis] / 2;
}

void row(const char* label) {
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(label, color::kDim);
  ImGui::SameLine(start + px(kLabelWidth));
}

float shared_width(int count) {
  return std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * float(count - 1)) /
                    float(count));
}

bool button(Ui& ui, const std::string& id, const char* label, const Tip& tip, float width) {
  const bool pressed = ImGui::Button((escaped(label) + "###" + id).c_str(), {width_or_rest(width), 0});
  if (ImGui::CalcTextSize(label).x > ImGui::GetItemRectSize().x) ui.texts["cut." + id] = label;
  describe(ui, id, tip);
  return pressed;
}

bool icon_button(Ui& ui, const std::string& id, const char* glyph, const Tip& tip, ImU32 glyph_color) {
  ImGui::PushStyleColor(ImGuiCol_Button, 0);
  ImGui::PushStyleColor(ImGuiCol_Text, glyph_color);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  const bool pressed = button(ui, id, glyph, tip, ImGui::GetFrameHeight());
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  return pressed;
}

bool checkbox(Ui& ui, const std::string& id, const char* label, bool& value, const Tip& tip) {
  const glm::dvec2 origin = from_imgui(ImGui::GetCursorScreenPos());
  const float height = ImGui::GetFrameHeight();
  const bool pressed = ImGui::InvisibleButton(id.c_str(), {px(22) + ImGui::CalcTextSize(label).x + px(6), height});
  value ^= pressed;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::dvec2 box = origin + glm::dvec2(0, std::floor((height - px(16)) / 2));
  const auto at = [&](double x, double y) { return to_imgui(box + glm::dvec2(x, y) * double(px(16)) / 16.0); };
  const ImU32 fill = value ? color::kAccent : ImGui::IsItemHovered() ? color::kSelected : color::kHovered;
  list.AddRectFilled(at(0, 0), at(16, 16), ImGui::GetColorU32(fill), px(4));
  const ImVec2 tick[] = {at(4, 8.2), at(7, 11.2), at(12, 5)};
  if (value) list.AddPolyline(tick, 3, color::kBar, 0, px(2));
  list.AddText(to_imgui(origin + glm::dvec2(px(22), ImGui::GetStyle().FramePadding.y)),
               ImGui::GetColorU32(color::kText), label);
  describe(ui, id, tip);
  return pressed;
}

void mark_last_item(ImU32 mark) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddRectFilled({low.x + px(4), high.y - px(1)}, {high.x - px(4), high.y},
                                            ImGui::GetColorU32(faded(mark, 0.7)));
}

}  // namespace voxloupe
