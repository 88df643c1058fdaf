#pragma once

#include <imgui.h>

#include <cmath>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// ImGui crashes on a position that is not finite. This puts it far outside any window.
inline ImVec2 to_imgui(glm::dvec2 vector) {
  const auto bounded = [](double part) { return float(std::fmin(std::fmax(part, -1e9), 1e9)); };
  return {bounded(vector.x), bounded(vector.y)};
}
inline glm::dvec2 from_imgui(ImVec2 vector) { return {vector.x, vector.y}; }

/// In pixels from the window's top left corner.
struct Rect {
  glm::dvec2 origin{0};
  glm::dvec2 size{0};

  glm::dvec2 end() const { return origin + size; }
  glm::dvec2 center() const { return origin + size / 2.0; }
  bool contains(glm::dvec2 point) const {
    return point.x >= origin.x && point.y >= origin.y && point.x < end().x && point.y < end().y;
  }
};

}  // namespace voxloupe
