#pragma once

#include <span>

#include "viewer/state/view.hpp"

namespace voxloupe {

// Each layer's 3D mode. A layer keeps a mode of its own only where it differs from the view's, and a mode that all the
// layers share becomes the view's, which layers that are added later follow.

/// Changes one layer, and leaves the others as they are drawn.
void set_layer_mode(View& view, std::size_t index, RenderMode mode);

/// Gives the layers one mode each, in order. The last mode also serves the layers after it. There must be at least one.
void set_modes(View& view, std::span<const RenderMode> modes);

/// The modes in which the visible layers are drawn, each once, in the order of the layers.
std::vector<RenderMode> visible_modes(const View& view);

}  // namespace voxloupe
