#pragma once

#include "core/volume/volume.hpp"

namespace voxloupe {

/// Frames beyond this are not read whole before they are first shown.
constexpr std::size_t kLargeBytes = std::size_t{1} << 30;

/// What stands for a volume that is too large to be read before it is shown. Any other comes back as it is. Only the
/// values of the result mean anything, and not their places.
///
/// Of a chunked volume it is a coarse stored level or, where none is small enough, chunks from all over the coarsest,
/// side by side. Of a plain one it is about a thousand rows at even distances.
Volume sample_of(const Volume& volume);

}  // namespace voxloupe
