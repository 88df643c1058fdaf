#pragma once

#include "core/engine/texels.hpp"
#include "core/scene/layer.hpp"

namespace voxloupe {

/// All that a layer's texture depends on. It does not keep the volume alive.
struct TextureKey {
  std::weak_ptr<const VoxelSource> source;
  std::uint64_t revision;
  int frame;
  TexelSelection selection;
  std::size_t bytes;  // of the back end's memory, which follow from the rest

  bool same_source(const TextureKey& other) const {
    return !source.owner_before(other.source) && !other.source.owner_before(source);
  }
  bool operator==(const TextureKey& other) const {
    return same_source(other) && revision == other.revision && frame == other.frame && selection == other.selection;
  }
};

/// Throws Error where the layer asks for what its volume cannot give.
ChannelMode mode_in_effect(const Layer& layer);
/// Where a layer keeps more than four channels, the texture has the four from `first_channel`.
TextureKey texture_key(const Backend& backend, const Layer& layer, int first_channel = 0);

}  // namespace voxloupe
