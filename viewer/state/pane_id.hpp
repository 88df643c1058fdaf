#pragma once

#include <array>

namespace voxloupe {

/// Front and Side are the side slices of Four up, square to the slice and to each other.
enum class PaneId { Slice, Compared, Volume, ComparedVolume, Front, Side, Difference, DifferenceVolume };
constexpr auto names_of(PaneId) {
  return std::array{"slice", "compared", "3d", "compared-3d", "front", "side", "difference", "difference-3d"};
}
constexpr bool shows_volume(PaneId id) {
  return id == PaneId::Volume || id == PaneId::ComparedVolume || id == PaneId::DifferenceVolume;
}

}  // namespace voxloupe
