#pragma once

#include "core/kernel/paint.hpp"

namespace voxloupe {

/// How much of a pixel a light line covers, and how much its dark rim does, from 0 to 255.
struct LineCoverage {
  std::uint8_t line;
  std::uint8_t rim;
};

/// Lays lines over a picture. Their rims keep them legible on any colour.
struct LineOverlayJob {
  glm::ivec3 extent;
  const LineCoverage* coverage;
  std::uint32_t* pixels;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::size_t index = linear_index(at, extent);
    const LineCoverage here = coverage[index];
    if (here.rim == 0) return;
    const glm::vec4 rim(0, 0, 0, float(here.rim) * (0.55F / 255));
    pixels[index] = pack_color(over(glm::vec4(float(here.line) / 255), over(rim, unpack_color(pixels[index]))));
  }
};

}  // namespace voxloupe
