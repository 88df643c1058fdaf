#pragma once

// What follows from a layer's settings, for slices, 3D and the window alike.

#include <span>

#include "core/scene/layer.hpp"

namespace voxloupe {

/// A log scale whose window begins at zero or below spans four decades above that.
ToneCurve tone_curve(const Layer& layer);

/// The colour at a place in the layer's colour map, from 0 to 1.
glm::vec3 map_color(const Layer& layer, float position);
/// The colour of a value that lies at a place in the window, with the tone curve and the inversion.
glm::vec3 window_color(const Layer& layer, float place);

/// The names and colours that a label layer's file gives the labels of its channel, in ascending order.
std::span<const LabelLook> file_label_looks(const Layer& layer);
/// The same with the layer's own laid over them.
std::vector<LabelLook> label_looks_of(const Layer& layer);
/// With no name and no colour where it has none.
LabelLook look_of_label(const Layer& layer, std::int64_t label);
void set_label_look(Layer& layer, const LabelLook& look);
/// Lays a colour table over the looks that the layer has.
void add_label_looks(Layer& layer, std::span<const LabelLook> table);
glm::vec3 color_of(const LabelLook& look);

/// The layer with a curve and a level that show nothing that its slices leave clear.
Layer thresholded_in_3d(Layer layer);

}  // namespace voxloupe
