#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

enum class Phantom { Head, MarschnerLobb, DistanceField, TexelPattern };

constexpr auto names_of(Phantom) { return std::array{"head", "marschner-lobb", "distance-field", "texel-pattern"}; }

/// A generated volume, the same on every run. The head is an oriented CT, with its brain's contrast exaggerated.
Volume make_phantom(Phantom phantom);

}  // namespace voxloupe
