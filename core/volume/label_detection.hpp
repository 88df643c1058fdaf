#pragma once

#include "core/volume/statistics.hpp"

namespace voxloupe {

/// Whether the file says that they are labels, or the values are a few whole numbers that fill regions.
bool looks_like_labels(const Volume& volume, const Statistics& statistics);

}  // namespace voxloupe
