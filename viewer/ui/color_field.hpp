#pragma once

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

/// A square of a colour, which opens a picker. Returns whether it changed the colour.
bool color_field(Ui& ui, const std::string& id, glm::vec3& value, const Tip& tip);

}  // namespace voxloupe
