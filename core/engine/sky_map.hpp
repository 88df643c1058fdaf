#pragma once

#include "core/engine/frame_resources.hpp"

namespace voxloupe {

/// Of a sky's kind or image, at a radiance of 1.
std::shared_ptr<PreparedSky> prepare_sky(FrameResources& resources, const Sky& sky);

}  // namespace voxloupe
