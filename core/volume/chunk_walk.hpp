#pragma once

#include <functional>
#include <span>

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Whether the volume's source decodes whole chunks, so that rows or slices are slow ways through it.
inline bool is_chunked(const Volume& volume) { return volume.source->chunk_size() != glm::ivec3(0); }

/// Hands all voxels of a frame of a chunked volume to `use`, on all cores, in boxes of whole chunks. Each chunk is
/// decoded once, and those that come next are prefetched.
void for_each_chunk(const Volume& volume, int frame, const Progress& progress,
                    const std::function<void(const Box&, std::span<const std::byte>)>& use);

}  // namespace voxloupe
