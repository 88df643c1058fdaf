#pragma once

#include <filesystem>
#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe::io {

struct RadianceImage {
  glm::ivec2 size;
  std::vector<glm::vec3> pixels;  // row 0 is on top
};

/// Reads a Radiance .hdr file. An Error's message names the file and the cause.
RadianceImage read_radiance(const std::filesystem::path& path);

}  // namespace voxloupe::io
