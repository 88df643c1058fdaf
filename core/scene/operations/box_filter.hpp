#pragma once

#include "core/scene/operations/kind.hpp"

namespace voxloupe {

/// The mean over (2 radius + 1)^3 voxels.
struct BoxFilter {
  int radius = 1;

  static constexpr About kAbout{.name = "box",
                                .form = "R",
                                .button = "Box",
                                .title = "Box filter",
                                .tip = "The mean over a cube of voxels",
                                .words = "Each voxel becomes the mean of the cube around it.",
                                .reads_past_edges = true,
                                .smooths = true};

  std::vector<Parameter> parameters() {
    return {
        {&radius, "radius", "Radius", "In voxels. The cube's side is twice this, and one.", 0, kLargestFilterRadius}};
  }

  std::vector<double> weights() const { return std::vector<double>(2 * radius + 1, 1); }
};

}  // namespace voxloupe
