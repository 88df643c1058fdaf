#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// How much of each texel a font's letters cover, from 0 to 255.
struct Coverage {
  glm::ivec2 size{0};
  std::vector<std::uint8_t> texels;
};

/// Lines and text as triangles, in a picture's pixels. It is painted without OpenGL, so on any thread and at any size.
struct Drawing {
  struct Corner {
    glm::vec2 position;
    glm::vec2 texel;      // in `letters`; a triangle whose corners share one is solid
    std::uint32_t color;  // RGBA, red first, not premultiplied
  };

  std::vector<Corner> corners;  // three to a triangle
  std::shared_ptr<const Coverage> letters;
};

/// Paints over a premultiplied picture. A pixel on an edge that two triangles share is painted once.
void paint(const Drawing& drawing, glm::ivec2 size, std::span<std::uint32_t> pixels);

/// Lays premultiplied pixels over as many others.
void lay_over(std::span<const std::uint32_t> above, std::span<std::uint32_t> beneath);

/// A premultiplied colour of light on black, as ink that shows the same on paper: it keeps its hue, black becomes
/// clear, and white becomes black.
inline glm::vec4 as_ink(glm::vec3 light) {
  return {light - glm::min(light.r, glm::min(light.g, light.b)), glm::max(light.r, glm::max(light.g, light.b))};
}

}  // namespace voxloupe
