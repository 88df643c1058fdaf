#pragma once

#include "core/support/host_device.hpp"
#include "core/support/names.hpp"

namespace voxloupe {

enum class RegionShape { Sphere, Box };
constexpr auto names_of(RegionShape) { return std::array{"sphere", "box"}; }

/// It holds the voxels whose centres lie in it or on its surface. A box's sides run along the axes of its space.
struct Region {
  RegionShape shape = RegionShape::Sphere;
  glm::dvec3 center{0};
  glm::dvec3 reach{1};  // half of a box's size; a sphere has its radius in all three

  static Region sphere(glm::dvec3 center, double radius) { return {RegionShape::Sphere, center, glm::dvec3(radius)}; }
  static Region box(glm::dvec3 a, glm::dvec3 b) { return {RegionShape::Box, (a + b) / 2.0, glm::abs(b - a) / 2.0}; }

  bool operator==(const Region&) const = default;
};

}  // namespace voxloupe
