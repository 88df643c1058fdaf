#pragma once

#include "viewer/state/view.hpp"

namespace voxloupe {

/// Moves the key light or, where paths are traced, the sun with the pointer: x to the right, y downwards.
void turn_light(View& view, glm::dvec2 degrees);

/// The named lighting that the settings are those of, wherever the sun has been turned.
std::optional<Lighting> lighting_of(const PathStyle& style);

}  // namespace voxloupe
