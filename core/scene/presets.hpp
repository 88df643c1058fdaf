#pragma once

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

}  // namespace voxloupe
