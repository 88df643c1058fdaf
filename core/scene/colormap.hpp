#pragma once

#include "core/support/host_device.hpp"
#include "core/support/names.hpp"

namespace voxloupe {

enum class Colormap { Gray, Bone, Hot, Viridis, Magma, Coolwarm, Phase, Red, Green, Blue, Cyan, Magenta, Yellow };

constexpr auto names_of(Colormap) {
  return std::array{"gray", "bone",  "hot",  "viridis", "magma",   "coolwarm", "phase",
                    "red",  "green", "blue", "cyan",    "magenta", "yellow"};
}

/// The colour at `position`, which is limited to 0..1.
glm::vec3 colormap_color(Colormap map, float position);

}  // namespace voxloupe
