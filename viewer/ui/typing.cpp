#include "viewer/ui/typing.hpp"

#include <imgui.h>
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

}  // namespace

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

}  // namespace voxloupe
