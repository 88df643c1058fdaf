#pragma once

#include <vector>

#include "core/scene/layer.hpp"

namespace voxloupe {

/// The real values of a box, all channels of each voxel in turn.
std::vector<double> read_real(const Volume& volume, const Box& box, int frame);

/// One real value for each voxel of a box, as `channels` reduces it. Of a colour it is the largest channel, or one that
/// is not finite.
std::vector<double> read_reduced(const Volume& volume, Channels channels, const Box& box, int frame);

/// What a layer shows, as a volume of one frame and one channel that reads through. Throws Error where the layer keeps
/// several channels as colours.
Volume shown_volume(const Layer& layer);

}  // namespace voxloupe
