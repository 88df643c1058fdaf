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

/// A folder with an OME-Zarr pyramid of the real values, which it writes in bounded memory. The coarser levels hold
/// means or, where the volume holds_labels, labels. It replaces only a folder that is empty, or that it wrote itself.
void save_ome_zarr(const std::filesystem::path& path, const Volume& volume, const Progress& progress = {});
/// Throws the Error that save_ome_zarr would begin with.
void check_ome_zarr_output(const std::filesystem::path& path);

/// `rgba` has row 0 on top, and red in each pixel's first byte. Its colours are premultiplied, and alpha is left out
/// unless the file is to be `transparent`.
void save_png(const std::filesystem::path& path, glm::ivec2 size, std::span<const std::uint32_t> rgba,
              bool transparent = false);

/// A float32 .npy array; `shape` is slowest first.
void save_npy(const std::filesystem::path& path, const std::vector<std::size_t>& shape, std::span<const float> values);

void save_text(const std::filesystem::path& path, std::string_view text);

}  // namespace voxloupe
