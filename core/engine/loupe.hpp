#pragma once

#include <array>
#include <vector>

#include "core/engine/engine.hpp"
#include "core/scene/layer.hpp"

namespace voxloupe {

/// One fetch, taken apart. Values are real values: one for each channel, or one where the layer reduces them.
struct LoupeReading {
  struct Corner {
    glm::ivec3 texel;  // after addressing; -1 on an axis where it is the border
    int weight;        // the hardware's, in 256ths
    std::vector<float> values;
  };

  glm::vec3 coordinates;  // as tex3D gets them
  bool normalized;
  AddressModes address;           // those in effect
  bool empty;                     // outside the box under Address::None; the corners are then those of clamping
  glm::ivec3 fraction;            // in 256ths
  std::array<Corner, 8> corners;  // x changes fastest, then y, then z
  std::array<std::vector<float>, 4> filtered;  // for each Filter
};

/// `point` is in the sampler's space, which is that of `base`. It takes a few milliseconds, since the spline is solved
/// for the point's surroundings only.
LoupeReading inspect_point(Engine& engine, const Layer& layer, const Volume& base, const Sampler& sampler,
                           glm::dvec3 point);

}  // namespace voxloupe
