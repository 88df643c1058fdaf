#pragma once

#include "viewer/ui/fonts.hpp"
#include "viewer/ui/panes/canvas.hpp"
#include "viewer/ui/text.hpp"
#include "viewer/ui/theme.hpp"
#include "viewer/ui/ui.hpp"

namespace voxloupe {

// Controls. Each has an `id`, unique in the window, by which tests find it, and a `tip` for its tooltip. A width of 0
// takes the rest of the row. Those that edit a value return whether they changed it.

/// A tooltip's sentence, and the key that does the same.
struct Tip {
  std::string text;
  std::string key;
  std::string more;  // a second paragraph
};

/// Names the last item, and gives it a tooltip.
void describe(Ui& ui, const std::string& id, const Tip& tip);
/// Shows a tooltip once the pointer has rested.
void tooltip(Ui& ui, const Tip& tip);

/// Begins a window that fills an area and never moves. End it with ImGui::End.
void begin_area(const char* name, const Rect& area, ImU32 background, glm::dvec2 padding = {0, 0},
                ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);

constexpr double kDividerWidth = 2;
/// A line between areas. While it is dragged, returns the pointer's coordinate along `axis`.
std::optional<double> divider(Ui& ui, const std::string& id, const Rect& line, int axis);

/// Starts a row of the side panel with a label, so that the controls after it line up.
void row(const char* label);
/// The width of each of `count` controls that share the rest of the row.
float shared_width(int count);
inline float width_or_rest(float width) { return width > 0 ? width : ImGui::GetContentRegionAvail().x; }
/// The right end of the row, as ImGui::SameLine takes a position.
inline float row_end() { return ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x; }
/// The area that the next control will take.
inline Rect next_control_area(float width = 0) {
  return {from_imgui(ImGui::GetCursorScreenPos()), {width_or_rest(width), ImGui::GetFrameHeight()}};
}

/// Draws into an area of the current ImGui window.
inline Canvas window_canvas(const Rect& area) {
  return {*ImGui::GetWindowDrawList(), area, ui_scale(), regular_font(), bold_font()};
}

bool button(Ui& ui, const std::string& id, const char* label, const Tip& tip, float width = 0);
bool icon_button(Ui& ui, const std::string& id, const char* glyph, const Tip& tip, ImU32 glyph_color = color::kDim);
bool checkbox(Ui& ui, const std::string& id, const char* label, bool& value, const Tip& tip);
/// Underlines the last item, as with the colour of its axis.
void mark_last_item(ImU32 mark);

}  // namespace voxloupe
