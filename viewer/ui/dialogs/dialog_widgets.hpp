#pragma once

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

/// Puts the next controls at the right end of the line: `count` buttons of `width` each.
void align_buttons(int count, float width);

/// The button that Enter presses, in the accent colour.
bool main_button(Ui& ui, const std::string& id, const char* label, const std::string& tip, float width,
                 bool enabled = true);

/// Cancel, and the main button "dialog.accept". Returns whether to go on, in the frame in which the user answers.
std::optional<bool> accept_or_cancel(Ui& ui, const char* label, const std::string& tip, bool enabled = true);

/// A line of a list, with an icon, and dim words at its right end. Returns the clicks on it: 0, 1 or 2.
int list_row(Ui& ui, const std::string& id, const char* glyph, const std::string& label, const std::string& detail,
             bool selected, const Tip& tip = {});

/// A box of list_rows that scrolls. End it with ImGui::EndChild.
void begin_list(const char* name, glm::dvec2 size);
/// Brings a row to the middle of that box.
void scroll_list_to(int index);

/// A line of a dialog with a dim label, and words that wrap.
void dialog_row(const char* label, const std::string& words);

}  // namespace voxloupe
