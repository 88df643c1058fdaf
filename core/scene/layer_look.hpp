#pragma once

// What follows from a layer's settings, for slices, 3D and the window alike.

#include "core/scene/layer.hpp"

namespace voxloupe {

/// A log scale whose window begins at zero or below spans four decades above that.
ToneCurve tone_curve(const Layer& layer);

/// The colour at a place in the layer's colour map, from 0 to 1.
glm::vec3 map_color(const Layer& layer, float position);
/// The colour of a value that lies at a place in the window, with the tone curve and the inversion.
glm::vec3 window_color(const Layer& layer, float place);

/// What its file says about the labels of the layer's channel.
std::vector<LabelLook> label_looks_of(const Layer& layer);
glm::vec3 color_of(const LabelLook& look);

/// The layer with a curve and a level that show nothing that its slices leave clear.
Layer thresholded_in_3d(Layer layer);

}  // namespace voxloupe
