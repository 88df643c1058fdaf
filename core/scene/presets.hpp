#pragma once

#include <utility>

#include "core/scene/layer.hpp"
#include "core/volume/statistics.hpp"

namespace voxloupe {

/// The CT presets are in Hounsfield units; the others follow the statistics. DistanceField is a diverging map centred
/// on zero, with contour lines and the zero level. Signed is cool below zero and warm above, and clear near it.
enum class Preset { Auto, CtBone, CtSoftTissue, CtLung, CtVessels, Mri, Microscopy, DistanceField, Signed };

constexpr auto names_of(Preset) {
  return std::array{"auto", "ct-bone",    "ct-soft-tissue", "ct-lung", "ct-vessels",
                    "mri",  "microscopy", "distance-field", "signed"};
}

/// Sets the window, the transfer function and the level; the last two also the colour map, and the contours or the
/// threshold. `all` are those of the values shown: see shown_statistics.
void apply_preset(Layer& layer, Preset preset, const Statistics& all);

/// Contrast from percentiles. Never an empty range.
ValueRange automatic_window(const Statistics& statistics);
/// The same, to suit the layer's padding, its log scale or its signed colour map.
ValueRange automatic_window(const Layer& layer, const Statistics& all);

/// Whether values lie on both sides of a zero that most are near, as in a map of a statistic.
bool looks_signed(const Volume& volume, const Statistics& all);
/// Whether it is a CT, whose automatic curve leaves out the soft tissue.
bool shows_bone(const Layer& layer, const Statistics& statistics);

/// Whether a layer leaves its channels as they are.
bool shows_stored_values(const Layer& layer);

/// The statistics of the values that a layer shows, after its channels are reduced. `whole` are the volume's, which
/// come back at once where nothing is reduced. Where those are estimated, so are these.
Statistics shown_statistics(const Layer& layer, const Statistics& whole, const Progress& progress = {});

/// Sets how a layer's channels are shown, with contrast and colours to suit, and returns its shown_statistics.
Statistics show_channels(Layer& layer, Channels channels, const Statistics& whole, const Progress& progress = {});

/// Whether the file says that they are labels, or the values are a few whole numbers that fill regions.
bool looks_like_labels(const Volume& volume, const Statistics& statistics);

/// The layers that give a good first picture of a volume, each with its shown_statistics: one, or one for each
/// fluorescence channel. An overlay lets the layers before it show through.
std::vector<std::pair<Layer, Statistics>> first_layers(const Volume& volume, int frame, const Statistics& statistics,
                                                       bool overlay, const Progress& progress = {});

}  // namespace voxloupe
