// The parts of reading HDF5 that run in voxloupe's own process, without a worker's cost and beyond its checks.
#pragma once

#include <filesystem>
#include <string_view>

namespace voxloupe::fuzz {

/// The first byte picks a filter, the next five are its parameters, and the rest is a chunk. False where it is refused.
bool exercise_hdf5_chunk(std::string_view bytes);

/// BigDataViewer's XML. False where it is refused.
bool exercise_spim_data(const std::filesystem::path& path);

}  // namespace voxloupe::fuzz
