#pragma once

// The yardstick for both back ends: textbook formulas in double precision, which share no code with core/kernel.

#include <functional>
#include <vector>

#include "core/scene/requests.hpp"

namespace voxloupe::reference {

/// One channel of real values, continued past the edges by address modes.
struct Grid {
  glm::ivec3 dims;
  std::vector<double> values;
  AddressModes address{Address::Clamp, Address::Clamp, Address::Clamp};
  double border = 0;

  Grid(glm::ivec3 size, const std::function<double(glm::ivec3)>& value);
  explicit Grid(const Volume& volume, int channel = 0);

  double at(glm::ivec3 index) const;
  /// These take texel coordinates.
  double nearest(glm::dvec3 p) const;
  double trilinear(glm::dvec3 p) const;

  /// The coefficients of the interpolating cubic B-spline, by solving its equations, and that spline's value.
  Grid spline_coefficients() const;
  double spline(glm::dvec3 p) const;
};

/// The picture of one layer, straight from the definitions in docs/commands.md, as red, green and blue from 0 to 255.
std::vector<glm::dvec3> render(const RenderRequest& request);

}  // namespace voxloupe::reference
