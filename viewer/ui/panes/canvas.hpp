#pragma once

#include <span>
#include <string>
#include <vector>

#include "viewer/ui/rect.hpp"
#include "viewer/ui/theme.hpp"

namespace voxloupe {

/// From 0 to 1, of a premultiplied colour on white paper.
inline double brightness_on_paper(glm::vec4 color) {
  return glm::dot(glm::vec3(color), glm::vec3(0.3F, 0.59F, 0.11F)) + 1 - color.a;
}

/// Draws lines and text on a picture, into any draw list and at any scale. It reads nothing from ImGui's frame.
/// Positions are in the picture's pixels; widths, radii and text are given at scale 1.
struct Canvas {
  ImDrawList& list;
  Rect area;
  double scale;
  ImFont* font;  // loaded for this scale
  ImFont* bold;
  std::span<const std::uint32_t> beneath;  // the picture's pixels; without them it counts as dark
  glm::ivec2 beneath_size{0};
  bool dark_on_light = false;  // the picture is drawn as_ink, and so must its colour bars be

  glm::dvec2 size() const { return area.size; }

  /// A colour that is meant for a dark picture, and the rim that sets it off. Where the picture is light between `low`
  /// and `high`, they are a dark colour and a white rim.
  struct Ink {
    ImU32 color, rim;
  };
  Ink ink(glm::dvec2 low, glm::dvec2 high, ImU32 color) const;

  void line(glm::dvec2 from, glm::dvec2 to, ImU32 color, double width = 1) const;
  /// On whole pixels, so that it is sharp.
  void box(glm::dvec2 low, glm::dvec2 high, ImU32 color) const;
  void disc(glm::dvec2 center, double radius, ImU32 color) const;
  /// It must be convex.
  void polygon(const std::vector<glm::dvec2>& corners, ImU32 color) const;

  /// `anchor` is the point of the text that lies at `position`: (0, 0) its top left, (1, 1) its bottom right.
  /// Returns its width. A rim keeps it legible on any data.
  double text(glm::dvec2 position, glm::dvec2 anchor, const std::string& words, ImU32 color, bool strong = false) const;
  /// Bold, on a dark plate, for text that lies in the midst of the data.
  void plate(glm::dvec2 position, glm::dvec2 anchor, const std::string& words, ImU32 color) const;
  /// Without the rim, for text on a shape.
  void plain_text(glm::dvec2 center, const std::string& words, ImU32 color) const;
};

}  // namespace voxloupe
