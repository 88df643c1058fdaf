#include "viewer/live/channels_first.hpp"

#include <cstring>

#include "core/io/reorder.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe {

std::string likelier_axes(const VoxelLayout& layout, int frames) {
  constexpr int kMostUsualChannels = 4;
  if (layout.channels == 1 && frames > 1 && frames <= kMostUsualChannels) return "czyx";
  return layout.channels > kMostUsualChannels && layout.dims.z <= kMostUsualChannels ? "tczyx" : "";
}

Volume with_channels_first(Volume volume, const Progress& progress) {
  const Volume pushed = in_memory(volume, progress);
  const glm::ivec3 dims = pushed.layout.dims;
  io::StoredArray array{pushed.layout.type, false, {{'x', dims.x}, {'y', dims.y}, {'z', dims.z}, {'c', pushed.frames}}};
  if (pushed.layout.channels > 1) {
    array.axes = {{'x', pushed.layout.channels}, {'y', dims.x}, {'z', dims.y}, {'c', dims.z}, {'t', pushed.frames}};
  }
  volume.layout = {{array.extent('x'), array.extent('y'), array.extent('z')}, array.type, int(array.extent('c'))};
  volume.frames = int(array.extent('t'));
  volume.source = io::on_demand_source(array, [&](std::uint64_t offset, std::span<std::byte> out) {
    std::memcpy(out.data(), pushed.source->resident(0) + offset, out.size());
  });
  return in_memory(std::move(volume), progress);
}

}  // namespace voxloupe
