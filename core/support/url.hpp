#pragma once

#include <strings.h>

#include <filesystem>

namespace voxloupe {

/// Whether what stands for a file's name is an http:// or https:// address.
inline bool is_url(const std::filesystem::path& path) {
  return strncasecmp(path.c_str(), "http://", 7) == 0 || strncasecmp(path.c_str(), "https://", 8) == 0;
}

}  // namespace voxloupe
