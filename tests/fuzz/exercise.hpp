#pragma once

#include <filesystem>
#include <string_view>

namespace voxloupe::fuzz {

// These return whether the input was accepted. They throw std::logic_error where a reader breaks its contract, and let
// any exception but Error through.

/// Opens a file and reads its voxels.
bool exercise_file(const std::filesystem::path& path);

/// The same for a Zarr or N5 store. Each of its files starts with a line of "@@" and a line with its path.
bool exercise_store(std::string_view files);

/// Assembles DICOM series from what workers say about files, which is parted by null characters.
bool exercise_dicom_descriptions(std::string_view descriptions);

}  // namespace voxloupe::fuzz
