#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "viewer/state/view.hpp"

namespace voxloupe {

/// A straight line with round ends in a 3D picture. One whose ends coincide is a dot.
struct Stroke {
  glm::vec3 from, to;   // as CameraFrame::project gives them: the picture's pixels, and the depth
  float radius;         // in pixels
  std::uint32_t color;  // RGBA, red first, not premultiplied
};

/// The lines of a 3D picture that pass behind what is solid, in the order of painting.
class Strokes {
 public:
  Strokes() = default;
  /// For a picture of the view that has `size`.
  Strokes(const View& view, glm::dvec2 size);

  /// Both ends must be in front of the eye. The stroke is moved a little towards it (a depth bias), so that a surface
  /// on which it lies does not hide it.
  void add(glm::dvec3 from, glm::dvec3 to, double width, std::uint32_t color);

  std::span<const Stroke> all() const { return strokes_; }
  bool orthographic() const { return orthographic_; }

 private:
  std::vector<Stroke> strokes_;
  bool orthographic_ = false;
  double pixel_length_ = 0;  // in the world, at the point looked at
  double step_length_ = 0;   // of the march, to which a picture's depths are rounded
};

/// A picture's premultiplied colours, and the depth at which each ray became half opaque. Without depths it hides
/// nothing.
struct Occluder {
  std::span<const std::uint32_t> colors;
  std::span<const float> depths;
};

/// Paints over the columns from `begin` up to `end` of premultiplied pixels, which show the occluder and have its
/// `size`. The window does the same in shaders/stroke.frag.
void paint(const Strokes& strokes, const Occluder& occluder, glm::ivec2 size, int begin, int end,
           std::span<std::uint32_t> pixels);

}  // namespace voxloupe
