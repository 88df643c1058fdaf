#pragma once

#include "core/engine/march_layer.hpp"

namespace voxloupe {

/// Gives each layer of a scene the cheapest MarchQuality that leaves the picture as it is, and binds the stored normals
/// that it may read. The errors are measured once for each transfer function, step and light, and hold for any camera.
void choose_qualities(FrameResources& resources, MarchScene& scene, const std::vector<PreparedLayer>& layers);

}  // namespace voxloupe
