#pragma once

#include <functional>
#include <span>

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Hands all stored values of a frame to `use`, on all cores, in boxes that are quick to read. Those of a chunked
/// volume are whole chunks, so that each is decoded once, and those that come next are prefetched.
void walk_frame(const Volume& volume, int frame, const Progress& progress,
                const std::function<void(const Box&, std::span<const std::byte>)>& use);

}  // namespace voxloupe
