#pragma once

#include <span>

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

// Controls that pick one of a few things, and return its index in the frame in which it is picked. Tests find an option
// as "id.Label".

struct Choice {
  std::string label;
  Tip tip;
};

/// Buttons side by side, one of them lit.
std::optional<int> segmented(Ui& ui, const std::string& id, std::span<const Choice> choices, int current,
                             float width = 0);
/// The width at which `segmented` has comfortable room.
float natural_width(std::span<const Choice> choices);

struct DropdownStyle {
  float width = 0;
  ImU32 mark = 0;                                // see mark_last_item
  std::function<void(int, const Rect&)> swatch;  // draws a small picture before an option's label; may be empty
};

/// `shown` is what the closed list says, where that is not the current option's label.
std::optional<int> dropdown(Ui& ui, const std::string& id, std::span<const Choice> choices, int current, const Tip& tip,
                            const DropdownStyle& style = {}, const std::string& shown = "");

/// "Distance field" for "distance-field".
std::string label_from_name(std::string_view name);

/// One choice for each of an enumeration's names.
template <class E>
std::vector<Choice> choices_of() {
  std::vector<Choice> choices;
  for (const char* name : names_of(E{})) choices.push_back({label_from_name(name)});
  return choices;
}

}  // namespace voxloupe
