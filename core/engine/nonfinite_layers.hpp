#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// The same request with a layer of labels for each visible layer that has `nonfinite_in_3d`, which marks its NaN and
/// infinite voxels. So the marcher need know nothing of them. Those for which there is no room are left out.
RenderRequest with_nonfinite_layers(Engine& engine, RenderRequest request, const std::stop_token& stop = {});

}  // namespace voxloupe
