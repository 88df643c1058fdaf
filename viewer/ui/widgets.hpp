#pragma once

#include <string_view>

#include "viewer/ui/fonts.hpp"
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
/// The same for an item that takes a number. Tests find all of those by it.
void describe_number(Ui& ui, const std::string& id, double value, const Tip& tip);
/// Shows a tooltip once the pointer has rested.
void tooltip(Ui& ui, const Tip& tip);

/// Begins a window that fills an area and never moves. End it with ImGui::End.
void begin_area(const char* name, const Rect& area, ImU32 background, glm::dvec2 padding = {0, 0},
                ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);

constexpr double kDividerWidth = 2;
/// A line between areas. While it is dragged, returns the pointer's coordinate along `axis`.
std::optional<double> divider(Ui& ui, const std::string& id, const Rect& line, int axis);

/// Starts a row of the side panel with a label, so that the controls after it line up.
void row(const char* label, ImU32 label_color = color::kDim);
/// The width of each of `count` controls that share the rest of the row.
float shared_width(int count);

/// Any bytes will do, as in a name: a newline shows as a symbol. What goes to ImGui directly must be `lettered` first.
void text(std::string_view words, ImU32 text_color = color::kText);
void wrapped_text(std::string_view words, ImU32 text_color = color::kDim);
/// For text whose newlines are meant.
void text_lines(std::string_view lines, ImU32 text_color, bool wrapped);
/// A paragraph beside an icon.
void remark(const char* glyph, ImU32 glyph_color, std::string_view words);
/// Shortens the middle of a text that is wider than `width`. The result is `lettered`.
std::string elided(const std::string& words, float width);

bool button(Ui& ui, const std::string& id, const char* label, const Tip& tip, float width = 0);
bool icon_button(Ui& ui, const std::string& id, const char* glyph, const Tip& tip, ImU32 glyph_color = color::kDim);
bool checkbox(Ui& ui, const std::string& id, const char* label, bool& value, const Tip& tip);
/// A drag takes the value to the pointer, and a click opens it for typing. What is typed is brought into `range`.
bool slider(Ui& ui, const std::string& id, double& value, ValueRange range, const char* format, const Tip& tip,
            float width = 0);

/// Underlines the last item, as with the colour of its axis.
void mark_last_item(ImU32 mark);

struct NumberStyle {
  double speed = 1;  // for each pixel dragged
  int digits = 5;    // fewer where the field is too narrow
  float width = 0;
  ImU32 mark = 0;  // see mark_last_item
};
/// Dragged, or clicked and typed in. It takes only finite numbers.
bool number_field(Ui& ui, const std::string& id, double& value, const NumberStyle& style, const Tip& tip);
/// Three fields, marked red, green and blue, and named id.x, id.y and id.z.
bool vector_field(Ui& ui, const std::string& id, glm::dvec3& value, NumberStyle style, const Tip& tip);

}  // namespace voxloupe
