#pragma once

// The texture of a masked image, or of labels of which some are hidden, follows from the textures of the whole image
// and of all labels. Where those are on the GPU, a job makes it there, and no voxel is read or uploaded.

#include <stop_token>

#include "core/engine/engine.hpp"
#include "core/scene/layer.hpp"

namespace voxloupe {

/// Whether a layer's texture is best made by masked_texture. The CPU is quicker at reading the voxels again.
bool masks_on_gpu(Engine& engine, const Layer& layer);

/// Null where the layer is of neither kind, where a texture that it follows from is missing, or where there is no room.
std::shared_ptr<const Texture> masked_texture(Engine& engine, const Layer& layer, const std::stop_token& stop = {});

}  // namespace voxloupe
