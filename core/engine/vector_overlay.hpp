#pragma once

#include "core/engine/frame_resources.hpp"
#include "core/scene/flow_lines.hpp"

namespace voxloupe {

/// The part of a layer's vectors that lies in the middle of a slice. The layer is one of the request's.
PlaneFlow sample_flow(FrameResources& resources, SliceRequest request, Layer layer);

/// Draws the arrows and streamlines of the visible layers that have any over a slice's `pixels`, which kernels can
/// reach.
void draw_vectors(FrameResources& resources, const SliceRequest& request, std::uint32_t* pixels);

}  // namespace voxloupe
