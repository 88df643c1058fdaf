#include "core/scene/colormap.hpp"

#include <algorithm>
#include <vector>

#include "core/scene/color.hpp"

namespace voxloupe {
namespace {

/// Evenly spaced colours. Viridis and magma follow the maps of Smith and van der Walt (CC0), and coolwarm Moreland's.
std::vector<unsigned> stops_of(Colormap map) {
  switch (map) {
    case Colormap::Gray:
      break;
    case Colormap::Bone:
      return {0x000000, 0x38384e, 0x707b8f, 0xa9c7c7, 0xffffff};
    case Colormap::Hot:
      return {0x000000, 0xe60000, 0xffd200, 0xffffff};
    case Colormap::Viridis:
      return {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    case Colormap::Magma:
      return {0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf};
    case Colormap::Coolwarm:
      return {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426};
    case Colormap::Phase:  // cyclic, and of nearly even lightness
      return {0x2aa7b8, 0x6f93e8, 0xc277cc, 0xe8706f, 0xbd9227, 0x5fab5c, 0x2aa7b8};
    case Colormap::Red:
      return {0x000000, 0xff0000};
    case Colormap::Green:
      return {0x000000, 0x00ff00};
    case Colormap::Blue:
      return {0x000000, 0x2a5cff};
    case Colormap::Cyan:
      return {0x000000, 0x00ffff};
    case Colormap::Magenta:
      return {0x000000, 0xff00ff};
    case Colormap::Yellow:
      return {0x000000, 0xffff00};
  }
  return {0x000000, 0xffffff};
}

}  // namespace

glm::vec3 colormap_color(Colormap map, float position) {
  const std::vector<unsigned> stops = stops_of(map);
  const float place = (position > 0 ? std::min(position, 1.0F) : 0) * float(stops.size() - 1);
  const std::size_t below = std::min(std::size_t(place), stops.size() - 2);
  return glm::mix(rgb(stops[below]), rgb(stops[below + 1]), place - float(below));
}

}  // namespace voxloupe
