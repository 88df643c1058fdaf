#pragma once

#include "core/io/bytes/file.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe::script {

/// A source that asks the script for chunks as they are needed, one at a time on each of `sockets`. `chunk` is their
/// size in channels, x, y, z and frames.
std::shared_ptr<const VoxelSource> lazy_source(const Volume& volume, std::vector<std::int64_t> chunk,
                                               std::vector<io::Descriptor> sockets);

}  // namespace voxloupe::script
