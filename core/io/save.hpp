#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

// Each of these files appears whole or not at all. An Error's message names the file and the cause.

/// By the path's ending: .npy, .nrrd, .nii or .nii.gz. Real values are kept, and the geometry where the format has one.
void save_volume(const std::filesystem::path& path, const Volume& volume, const Progress& progress = {});

/// `rgba` has row 0 on top, and red in each pixel's first byte. Alpha is left out.
void save_png(const std::filesystem::path& path, glm::ivec2 size, std::span<const std::uint32_t> rgba);

/// A float32 .npy array; `shape` is slowest first.
void save_npy(const std::filesystem::path& path, const std::vector<std::size_t>& shape, std::span<const float> values);

void save_text(const std::filesystem::path& path, std::string_view text);

}  // namespace voxloupe
