#pragma once

#include "core/scene/path_style.hpp"
#include "viewer/state/data_set.hpp"

namespace voxloupe {

/// False for a phantom's name and for an address.
bool is_on_disk(const std::filesystem::path& path);

/// The same file from any working folder, and without a slash at the end. What is not on disk stays as it is.
std::filesystem::path lasting_path(const std::filesystem::path& path);

/// How to read a further file, given how the first is read. A .npy or raw file has no geometry of its own, and takes
/// the first's.
LoadOptions further_options(const std::filesystem::path& path, const LoadOptions& first);

/// Copies the voxels out of their file, unless they are large, on a server or the top of a pyramid, or take a third of
/// the free memory.
void keep_in_memory(Volume& volume, const Progress& progress);

/// Throws Error where a layer asks for a frame or a channel that its volume lacks.
void check_selection(const Layer& layer);

/// How long a headerless file is, once it is inflated if it is gzipped.
std::uint64_t raw_length(const std::filesystem::path& path);

/// Reads an .hdr file. While that is unchanged, it gives the same image again.
std::shared_ptr<const SkyImage> load_sky(const std::filesystem::path& path);

constexpr std::size_t kMostViewBytes = 4 << 20;

/// All of a view or settings file. Throws Error where it is too large to be one.
std::string read_small_file(const std::filesystem::path& path);

}  // namespace voxloupe
