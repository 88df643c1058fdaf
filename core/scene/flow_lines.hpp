// Arrows and streamlines of a vector field in a slice, as lines in the picture.

#pragma once

#include <span>
#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// The part of a vector field that lies in a slice, in the picture's directions, on a grid that covers the picture.
struct PlaneFlow {
  glm::dvec2 picture{0};           // in pixels
  glm::ivec2 size{0};              // of the grid, whose samples lie in the middles of equal cells
  std::vector<glm::vec2> vectors;  // row by row; not finite where there is no field

  /// Bilinear, at a position in pixels. It is not finite outside the picture.
  glm::dvec2 at(glm::dvec2 position) const;
};

/// In pixels.
using Polyline = std::vector<glm::dvec2>;

/// The shafts of arrows on a square grid, each from its tail to its tip. Their lengths are in proportion to the
/// vectors', up to that of the 98th percentile, which nearly fills a cell.
std::vector<Polyline> place_arrows(const PlaneFlow& flow, double spacing);

/// Evenly spaced streamlines (after Jobard and Lefer, 1997), each in the direction of the flow. A line ends where it
/// comes within half the spacing of another or of itself, or where the flow does.
std::vector<Polyline> trace_streamlines(const PlaneFlow& flow, double spacing);

/// The two barbs of an arrowhead with its tip at `to`, as one line.
Polyline arrowhead(glm::dvec2 from, glm::dvec2 to, double length);

}  // namespace voxloupe
