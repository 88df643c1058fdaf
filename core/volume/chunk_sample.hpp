#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

/// What stands for a chunked volume that is too large to be read before it is shown: a coarse stored level or, where
/// none is small enough, chunks from all over the coarsest, side by side. Any other volume comes back as it is. Only
/// the values of the result mean anything, and not their places.
Volume chunk_sample_of(const Volume& volume);

}  // namespace voxloupe
