#pragma once

#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe {

struct TransferPoint {
  double value = 0;
  glm::vec3 color{1};
  float opacity = 0;  // of a path as long as the volume's smallest spacing

  bool operator==(const TransferPoint&) const = default;
};

/// Points in ascending order of value, joined linearly, and constant past the ends. With none, nothing shows.
struct TransferFunction {
  std::vector<TransferPoint> points;

  /// Colour and opacity.
  glm::vec4 at(double value) const;
  bool operator==(const TransferFunction&) const = default;
};

}  // namespace voxloupe
