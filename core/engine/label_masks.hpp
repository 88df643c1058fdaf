#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// Where a visible label layer masks_in_3d, that is hidden, and the image layers are clear outside its shown labels. Of
/// several such layers, the last masks.
RenderRequest with_label_masks(Engine& engine, RenderRequest request);

}  // namespace voxloupe
