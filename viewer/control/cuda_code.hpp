#pragma once

#include <string>

#include "core/engine/engine.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// A whole CUDA program that makes the loupe's fetch from `layer` at a point in the request's space: the array, the
/// copy, the texture object and the kernel. It holds the texels that the fetch reads, prints its result beside the
/// loupe's, and fails where they differ. It also has a kernel for the request's slice. This reads voxels, and so
/// belongs in a task.
std::string fetch_as_cuda(Engine& engine, const SliceRequest& request, const Layer& layer, glm::dvec3 point);

}  // namespace voxloupe
