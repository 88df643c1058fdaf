#pragma once

#include <filesystem>
#include <string_view>

namespace voxloupe::fuzz {

// These return whether the input was accepted. They throw std::logic_error where a reader breaks its contract, and let
// any exception but Error through.

/// Opens a file and reads its voxels.
bool exercise_file(const std::filesystem::path& path);

/// Assembles DICOM series from what workers say about files, which is parted by null characters.
bool exercise_dicom_descriptions(std::string_view descriptions);

}  // namespace voxloupe::fuzz
