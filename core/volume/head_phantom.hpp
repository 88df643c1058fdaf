#pragma once

#include "core/support/host_device.hpp"

namespace voxloupe {

/// A modelled CT of a head at a point in RAS+ millimetres. Edges are blurred over under three voxels of `spacing`.
float head_hounsfield(glm::vec3 point, float spacing);

}  // namespace voxloupe
