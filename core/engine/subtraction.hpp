#pragma once

#include "core/scene/layer.hpp"
#include "core/support/progress.hpp"

namespace voxloupe {

/// Whether textures would round the layers' values, and exact_difference can take them instead.
bool subtracts_exactly(const Layer& a, const Layer& b);

/// The first layer's values less the second's, worked out on the host in their own precision, and then rounded to f32.
Volume exact_difference(const Layer& a, const Layer& b, const Progress& progress);

/// Says what the user may not expect of subtracting `b` from `a`: that it is resampled, or rounded. Otherwise empty.
std::string subtraction_warning(const Volume& a, const Volume& b);

}  // namespace voxloupe
