#pragma once

#include <string>

#include "core/backend/backend.hpp"

namespace voxloupe {

enum class FramePath { Mapped, Host, Cpu };
constexpr auto names_of(FramePath) { return std::array{"CUDA, mapped buffer", "CUDA, host memory", "CPU"}; }

struct ChosenPath {
  FramePath path;
  std::string reason;
};

/// Tries to register and map a buffer, so it needs a current OpenGL context.
ChosenPath choose_path(const Backend& backend, const std::string& why_not_cuda);

}  // namespace voxloupe
