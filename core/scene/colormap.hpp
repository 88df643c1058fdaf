#pragma once

#include "core/support/host_device.hpp"
#include "core/support/names.hpp"

namespace voxloupe {

enum class Colormap {
  Gray,
  Bone,
  Hot,
  Viridis,
  Magma,
  Inferno,
  Plasma,
  Cividis,
  Coolwarm,
  ColdHot,
  Phase,
  Red,
  Green,
  Blue,
  Cyan,
  Magenta,
  Yellow
};

constexpr auto names_of(Colormap) {
  return std::array{"gray",     "bone",  "hot", "viridis", "magma", "inferno", "plasma",  "cividis", "coolwarm",
                    "cold-hot", "phase", "red", "green",   "blue",  "cyan",    "magenta", "yellow"};
}

/// Takes a value's place in the window to its place in the colour map. Both run from 0 to 1.
struct ToneCurve {
  float gamma = 1;
  float log_range = 0;  // of a log scale, the window's high end over its low one, less 1; otherwise 0

  VL_KERNEL float operator()(float place) const {
    if (log_range > 0) place = log1pf(place * log_range) / log1pf(log_range);
    return gamma == 1 ? place : powf(place, gamma);
  }
  bool operator==(const ToneCurve&) const = default;
};

/// The colour at `position`, which is limited to 0..1.
glm::vec3 colormap_color(Colormap map, float position);

}  // namespace voxloupe
