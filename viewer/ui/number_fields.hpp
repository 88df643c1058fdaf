#pragma once

#include <concepts>

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

// Controls that edit numbers. They follow the rules of widgets.hpp.

/// A drag takes the value to the pointer, and a click opens it for typing. What is typed is brought into `range`.
bool slider(Ui& ui, const std::string& id, double& value, ValueRange range, const char* format, const Tip& tip,
            float width = 0);
/// The same for a fraction from 0 to 1, which it shows in percent.
void percent_slider(Ui& ui, const std::string& id, float& fraction, const Tip& tip, float width = 0);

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

/// The NumberStyle::speed for a value of a layer with this contrast window.
inline double drag_speed(ValueRange window) { return (window.high - window.low) / 300; }

/// A field for a whole number, which acts as it is typed. What is typed is brought into `range`.
bool whole_field(Ui& ui, const std::string& id, double& value, ValueRange range, const Tip& tip, float width = 0);

template <std::integral T>
bool whole_field(Ui& ui, const std::string& id, T& value, ValueRange range, const Tip& tip, float width = 0) {
  auto edited = double(value);
  if (!whole_field(ui, id, edited, range, tip, width)) return false;
  return std::exchange(value, T(edited)) != T(edited);
}

/// Three of them, laid out as in vector_field. Each runs from 0 to its component of `most`.
void whole_vector_field(Ui& ui, const std::string& id, glm::ivec3& value, glm::ivec3 most, const Tip& tip);

}  // namespace voxloupe
