#pragma once

#include <cstring>

#include "core/volume/memory_source.hpp"

namespace voxloupe {

/// One row of voxels.
template <class T>
Volume volume_of(ScalarType type, const std::vector<T>& values, int channels = 1, int frames = 1) {
  Volume volume{.layout = {{int(values.size()) / channels / frames, 1, 1}, type, channels}, .frames = frames};
  const auto memory = std::make_shared<MemorySource>(volume.layout, frames);
  std::memcpy(memory->data(), values.data(), values.size() * sizeof(T));
  volume.source = memory;
  return volume;
}

}  // namespace voxloupe
