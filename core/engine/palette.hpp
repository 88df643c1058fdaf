#pragma once

#include "core/engine/frame_resources.hpp"

namespace voxloupe {

/// A layer's Palette in the back end's memory.
std::shared_ptr<PreparedPalette> prepared_palette(FrameResources& resources, const Layer& layer);

}  // namespace voxloupe
