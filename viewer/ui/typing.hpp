#pragma once

#include <string>

namespace voxloupe {

struct EditedNumber {
  double value;  // may be anything that can be typed, such as infinity
  bool dragged;  // the button is held on the field, and has moved too far for a click
};

/// The field under every slider and number: a drag changes it by `speed` for each pixel, and a click opens it for
/// typing. What is typed counts once Enter, Tab or a click elsewhere ends the typing, and Esc drops it. From the press
/// of the button on, the field has the keyboard, so no key is a shortcut.
EditedNumber drag_or_type(const std::string& id, double value, double speed, const char* format);

}  // namespace voxloupe
