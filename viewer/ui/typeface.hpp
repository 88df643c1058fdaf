#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string_view>
#include <vector>

namespace voxloupe {

/// One letter, in pixels.
struct Glyph {
  glm::ivec2 size{1};
  glm::ivec2 offset{0};  // from the pen, at the top of the line
  float advance = 0;
  std::vector<unsigned char> coverage{0};  // row by row
};

/// Draws any letter: with a font of voxloupe's own, else with one of the system's at the same size, else as a box.
/// The system's fonts are not looked at until a letter needs them.
class Typeface {
 public:
  /// `font` is a font file's content, and must outlive this.
  Typeface(std::string_view font, bool bold);
  Typeface(const Typeface&) = delete;
  ~Typeface();

  Glyph draw(char32_t letter, double line_height);

 private:
  struct Faces;

  std::unique_ptr<Faces> faces_;
};

}  // namespace voxloupe
