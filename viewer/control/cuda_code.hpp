#pragma once

#include <string>

#include "core/scene/requests.hpp"

namespace voxloupe {

/// A CUDA source file that samples `layer` as the slice does: its texture's descriptors, the slice's three vectors in
/// the texture's coordinates, and a kernel that gives each pixel's real values.
std::string slice_as_cuda(const SliceRequest& request, const Layer& layer);

}  // namespace voxloupe
