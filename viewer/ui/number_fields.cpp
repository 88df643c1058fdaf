#include "viewer/ui/number_fields.hpp"

#include <imgui_internal.h>

namespace voxloupe {
namespace {

/// What has been typed so far. It is kept here, since a field is not told when another takes the keyboard from it.
struct TypedNumber {
  ImGuiID field = 0;
  int frame = 0;  // the last in which the field was open
  double value = 0;
};

bool escape_pressed() {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
#else
  return ImGui::IsKeyPressed(ImGuiKey_Escape);
#endif
}

struct EditedNumber {
  double value;  // may be anything that can be typed, such as infinity
  bool dragged;  // the button is held on the field, and has moved too far for a click
};

/// The field under every slider and number: a drag changes it by `speed` for each pixel, and a click opens it for
/// typing. What is typed counts once Enter, Tab or a click elsewhere ends the typing, and Esc drops it. From the press
/// of the button on, the field has the keyboard, so no key is a shortcut.
EditedNumber drag_or_type(const std::string& id, double value, double speed, const char* format) {
  static TypedNumber typed;
  const std::string label = "##" + id;
  const ImGuiID field = ImGui::GetID(label.c_str());
  const bool was_open = ImGui::TempInputIsActive(field);
  const bool has_typed = typed.field == field && typed.frame == ImGui::GetFrameCount() - 1;
  double edited = has_typed ? typed.value : value;
  const bool changed = ImGui::DragScalar(label.c_str(), ImGuiDataType_Double, &edited, float(speed), nullptr, nullptr,
                                         format, ImGuiSliderFlags_NoRoundToFormat);
  if (ImGui::IsItemActive()) GImGui->WantTextInputNextFrame = 1;
  if (ImGui::TempInputIsActive(field)) {
    if (changed || has_typed) typed = {field, ImGui::GetFrameCount(), edited};
    return {value, false};
  }
  if (was_open && escape_pressed()) return {value, false};
  const float click_reach = ImGui::GetIO().MouseDragThreshold / 2;  // as in DragScalar
  return {edited, ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, click_reach)};
}

/// Tests find all numeric controls by this text.
void describe_number(Ui& ui, const std::string& id, double value, const Tip& tip) {
  ui.texts["number." + id] = fmt::format("{}", value);
  describe(ui, id, tip);
}

}  // namespace

bool slider(Ui& ui, const std::string& id, double& value, ValueRange range, const char* format, const Tip& tip,
            float width) {
  // The track fills up to the value. A knob would cover the number.
  const Rect track = next_control_area(width);
  const double share = std::clamp((value - range.low) / (range.high - range.low), 0.0, 1.0);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(track.origin), to_imgui(track.end()), ImGui::GetColorU32(color::kField), px(5));
  list.PushClipRect(to_imgui(track.origin), to_imgui(track.origin + track.size * glm::dvec2(share, 1)), true);
  list.AddRectFilled(to_imgui(track.origin), to_imgui(track.end()), ImGui::GetColorU32(color::kSelected), px(5));
  list.PopClipRect();

  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, faded(color::kText, 0.06));
  ImGui::PushStyleColor(ImGuiCol_FrameBgActive, faded(color::kText, 0.06));
  ImGui::SetNextItemWidth(float(track.size.x));
  auto [edited, dragged] = drag_or_type(id, value, 0, format);
  if (dragged) edited = glm::mix(range.low, range.high, (ui.pointer().x - track.origin.x) / track.size.x);
  ImGui::PopStyleColor(3);
  describe_number(ui, id, value, tip);
  if (!std::isfinite(edited) || edited == value) return false;
  edited = std::clamp(edited, range.low, range.high);
  return std::exchange(value, edited) != edited;
}

bool number_field(Ui& ui, const std::string& id, double& value, const NumberStyle& style, const Tip& tip) {
  ImGui::SetNextItemWidth(width_or_rest(style.width));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(3), ImGui::GetStyle().FramePadding.y});
  int digits = style.digits;
  const float room = width_or_rest(style.width) - 2 * px(3);
  while (digits > 1 && ImGui::CalcTextSize(fmt::format("{:.{}g}", value, digits).c_str()).x > room) --digits;
  const double edited = drag_or_type(id, value, style.speed, fmt::format("%.{}g", digits).c_str()).value;
  ImGui::PopStyleVar();
  mark_last_item(style.mark);
  describe_number(ui, id, value, tip);
  // The kernels compute in floats.
  return std::isfinite(float(edited)) && std::exchange(value, edited) != edited;
}

bool vector_field(Ui& ui, const std::string& id, glm::dvec3& value, NumberStyle style, const Tip& tip) {
  bool changed = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    style.width = shared_width(3 - axis);
    style.mark = color::kAxes[axis];
    changed |= number_field(ui, id + "." + "xyz"[axis], value[axis], style, tip);
  }
  return changed;
}

void percent_slider(Ui& ui, const std::string& id, float& fraction, const Tip& tip, float width) {
  double percent = 100.0 * fraction;
  if (slider(ui, id, percent, {0, 100}, "%.0f%%", tip, width)) fraction = float(percent / 100);
}

bool whole_field(Ui& ui, const std::string& id, double& value, ValueRange range, const Tip& tip, float width) {
  ImGui::SetNextItemWidth(width_or_rest(width));
  double edited = value;
  ImGui::InputScalar(("##" + id).c_str(), ImGuiDataType_Double, &edited, nullptr, nullptr, "%.0f");
  describe_number(ui, id, value, tip);
  if (!std::isfinite(edited) || edited == value) return false;
  value = std::round(std::clamp(edited, range.low, range.high));
  return true;
}

void whole_vector_field(Ui& ui, const std::string& id, glm::ivec3& value, glm::ivec3 most, const Tip& tip) {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    whole_field(
        ui, id + "." + "xyz" [axis], value[axis], { 0, double(most[axis]) }, tip, shared_width(3 - axis));
    mark_last_item(color::kAxes[axis]);
  }
}

}  // namespace voxloupe
