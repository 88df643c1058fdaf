#pragma once

#include "viewer/script/notebook_pane.hpp"
#include "viewer/script/wire.hpp"

namespace voxloupe::script {

/// Applies one event of a notebook's page, as python/voxloupe/notebook.js sends it, and commits it. Returns the world
/// point under the pointer, for an event in the slice. The view must not be empty.
std::optional<glm::dvec3> apply_input(Controller& controller, NotebookPane& pane, const Json& event);

}  // namespace voxloupe::script
