#pragma once

#include "core/scene/operations/kind.hpp"

namespace voxloupe {

/// Keeps the type, and the voxels' places in the world.
struct Crop {
  Box box;

  static constexpr About kAbout{.name = "crop",
                                .form = "X0,Y0,Z0,X1,Y1,Z1",
                                .button = "Crop",
                                .title = "Crop as a new layer",
                                .tip = "Keep a box of voxels",
                                .words = "Keeps a box of voxels, with their type and their places in the world."};

  std::vector<Parameter> parameters() { return {{&box}}; }
};

}  // namespace voxloupe
