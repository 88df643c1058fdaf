// Palettes and alpha, in TIFF and PNG alike. Call these once the volume has its voxels.
#pragma once

#include "core/io/reader.hpp"

namespace voxloupe::io {

using Palette = std::vector<glm::u8vec3>;

/// The colour at the end of a palette that rises evenly from black.
std::optional<glm::vec3> ramp_color(const Palette& palette);

/// The values stay indices. A ramp gives the channel its colour, and any other palette gives the labels theirs.
void take_palette(Reading& reading, const Palette& palette);

/// For channels that are grey and alpha in turn: drops an alpha that says nothing, and hides any other.
void take_grey_alpha(Reading& reading);

}  // namespace voxloupe::io
