#pragma once

#include "core/scene/operations/kind.hpp"

namespace voxloupe {

/// The other layer is sampled in world space where its grid differs. It has as many values for a voxel, or one.
struct Subtract {
  Layer other;

  static constexpr About kAbout{.name = "subtract",
                                .form = "FILE",
                                .button = "Subtract",
                                .title = "Subtract",
                                .tip = "Take another open layer from this one",
                                .words = "Where the other layer has another grid, it is sampled in the world."};

  std::vector<Parameter> parameters() { return {{&other, "operand", "Less"}}; }
};

}  // namespace voxloupe
