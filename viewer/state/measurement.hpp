#pragma once

#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// A ruler has two points. An angle has three, with its vertex in the middle.
struct Measurement {
  std::vector<glm::dvec3> points;  // in the world

  bool is_ruler() const { return points.size() == 2; }
  bool operator==(const Measurement&) const = default;
};

}  // namespace voxloupe
