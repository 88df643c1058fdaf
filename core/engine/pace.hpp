#pragma once

#include "core/engine/march_layer.hpp"

namespace voxloupe {

/// The index of the quickest Pace that leaves the picture of a scene's only layer the same. It depends on the volume,
/// the transfer function, the light and the step, and on no camera. Binds the scene's normals where it has any.
int choose_pace(Binder& binder, MarchScene& scene, const PreparedLayer& layer);

}  // namespace voxloupe
