#pragma once

// How a volume is shown before the user has chosen anything.

#include <utility>

#include "core/scene/layer.hpp"
#include "core/volume/statistics.hpp"

namespace voxloupe {

/// Sets how a layer's channels are shown, with contrast and colours to suit, and returns its shown_statistics.
Statistics show_channels(Layer& layer, Channels channels, const Statistics& whole, const Progress& progress = {});

/// The layers that give a good first picture of a volume, each with its shown_statistics: one, or one for each
/// fluorescence channel. An overlay lets the layers before it show through.
std::vector<std::pair<Layer, Statistics>> first_layers(const Volume& volume, int frame, const Statistics& statistics,
                                                       bool overlay, const Progress& progress = {});

}  // namespace voxloupe
