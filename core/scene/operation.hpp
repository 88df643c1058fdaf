#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/scene/layer.hpp"

namespace voxloupe {

// Field operations. Each works on every channel that a layer keeps, and gives f32 unless it says otherwise.

/// The mean over (2 radius + 1)^3 voxels.
struct BoxFilter {
  int radius = 1;
};

/// Separable, and cut at 4 sigma.
struct Gaussian {
  double sigma = 1;  // in voxels
};

/// For each world unit, by central differences.
struct GradientLength {};

/// Distance to material: a u8 label, the number of levels that the value lies below.
struct Materials {
  std::vector<double> levels{0};
};

/// The other layer is sampled in world space where its grid differs. It has as many values for a voxel, or one.
struct Subtract {
  Layer other;
};

/// Keeps the type, and the voxels' places in the world.
struct Crop {
  Box box;
};

using Operation = std::variant<BoxFilter, Gaussian, GradientLength, Materials, Subtract, Crop>;

constexpr int kLargestFilterRadius = 1000;

/// As `voxloupe apply` takes it, such as "gauss:2".
std::string describe(const Operation& operation);

}  // namespace voxloupe
