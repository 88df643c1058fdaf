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

/// The modes as users choose among them. Path tracing is of the whole picture, and the others are of its layers.
enum class PictureMode : std::uint8_t { Dvr, Mip, Iso, Path };
constexpr auto names_of(PictureMode) { return std::array{"dvr", "mip", "iso", "path"}; }

PictureMode picture_mode(const RenderStyle& style);
/// As set_modes. Paths are traced if any mode says so, and its layers are then media.
void set_picture_modes(View& view, std::span<const PictureMode> modes);
/// For all layers. Under paths, layers that are surfaces stay so, and the slice plane goes, since it would hide the
/// light.
void choose_mode(View& view, PictureMode mode);

}  // namespace voxloupe
