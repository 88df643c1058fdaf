#pragma once

#include "core/engine/frame_resources.hpp"

namespace voxloupe {

/// Brings something that is made from a texture up to date. It has `count` cells of `edge` voxels, and `version` is
/// that of the texture when it was last filled. `fill` gets the extent and the MapPart of what has changed since.
void update_map(FrameResources& resources, const PreparedTexture& texture, glm::ivec3 count, int edge,
                std::uint64_t& version, const std::function<void(glm::ivec3, const MapPart&)>& fill);

}  // namespace voxloupe
