#pragma once

#include <vector>

#include "core/scene/layer.hpp"
#include "core/volume/statistics.hpp"

namespace voxloupe {

/// One real value for each voxel of a box, as `channels` reduces it. Of a colour it is the largest channel, or one that
/// is not finite.
std::vector<double> read_reduced(const Volume& volume, Channels channels, const Box& box, int frame);

/// What a layer shows, as a volume of one frame and one channel that reads through. Throws Error where the layer keeps
/// several channels as colours.
Volume shown_volume(const Layer& layer);

/// Whether a layer leaves its channels as they are.
bool shows_stored_values(const Layer& layer);

/// The statistics of the values that a layer shows, after its channels are reduced. `whole` are the volume's, which
/// come back at once where nothing is reduced. Where those are estimated, so are these.
Statistics shown_statistics(const Layer& layer, const Statistics& whole, const Progress& progress = {});

}  // namespace voxloupe
