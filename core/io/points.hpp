#pragma once

#include <filesystem>
#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// The rows of an (N, 3) .npy array of any real type.
std::vector<glm::dvec3> load_points(const std::filesystem::path& path);

}  // namespace voxloupe
