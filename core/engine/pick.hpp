#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// The world point that is seen at a position in a 3D picture: where its ray becomes half opaque or, where it never
/// does, as in a MIP, where an image is brightest in its window. None where the ray meets nothing.
std::optional<glm::dvec3> seen_point(Engine& engine, const RenderRequest& request, glm::dvec2 position,
                                     const std::stop_token& stop = {});

}  // namespace voxloupe
