#pragma once

#include <map>
#include <string>

#include "viewer/state/workspace.hpp"

namespace voxloupe {

/// The layer whose texels are shown: the selected one if it is visible, else the topmost that is; null with none.
const Layer* inspected_layer(const Scene& scene, std::size_t selected);

/// What decides a layer's values, without how they look, so that a change of contrast asks for nothing anew.
inline Layer values_of(const Layer& layer) { return {layer.volume, layer.frame, layer.channels}; }

/// A world point in a space of `base`, without the dust that would put it on the other side of a texel's edge.
glm::dvec3 point_in_space(const Volume& base, Space space, glm::dvec3 world);

/// Whole numbers keep all their digits, up to seven.
std::string number_text(double value, int digits);

/// The same in as few letters as can be, such as "1.2e-4" or "3e-9".
std::string short_number_text(double value, int digits);

struct LoupeQuery {
  Layer layer;
  Volume base;
  Sampler sampler;
  glm::dvec3 point;  // in the sampler's space

  bool operator==(const LoupeQuery&) const = default;
};

/// One fetch, taken apart, as text.
struct LoupeTable {
  struct Corner {
    std::string texel;
    int weight;  // in 256ths
    std::string values;
  };

  std::string coordinates;
  std::string fraction;
  std::string mode;  // the address modes in effect
  bool normalized = false;
  bool empty = false;  // outside the box under Address::None
  std::vector<Corner> corners;
  std::array<std::string, 4> results;  // for each Filter
  std::string rounding;                // the hardware's result less the exact one
};

struct TexelQuery {
  Layer layer;
  Sampler sampler;
  std::vector<glm::ivec3> texels;  // before addressing

  bool operator==(const TexelQuery&) const = default;
};

/// Real values: one for each channel that the layer keeps.
using TexelValues = std::map<std::array<int, 3>, std::vector<float>>;

}  // namespace voxloupe
