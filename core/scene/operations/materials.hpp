#pragma once

#include "core/scene/operations/kind.hpp"

namespace voxloupe {

/// Distance to material: a u8 label, the number of levels that the value lies below.
struct Materials {
  std::vector<double> levels{0};

  static constexpr About kAbout{.name = "material",
                                .form = "L1,L2,...",
                                .button = "Materials",
                                .title = "Distance to material",
                                .tip = "Turn distances into labels",
                                .words = "A voxel's label is the number of levels that its value lies below.",
                                .measures = true};

  std::vector<Parameter> parameters() { return {{&levels, "levels", "Levels", "Drag, or click and type"}}; }
};

}  // namespace voxloupe
