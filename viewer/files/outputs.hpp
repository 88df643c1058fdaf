#pragma once

#include <span>

#include "viewer/state/data_set.hpp"

namespace voxloupe {

/// Tells a file from all others, by whatever name or link it is reached, and from itself as it was before a write.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;  // 0 where there is no such file
  std::int64_t size = 0;
  std::int64_t modified = 0;

  auto operator<=>(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& path);

/// All the files that layers were read or made from.
std::vector<std::filesystem::path> input_files(std::span<const Layer> layers);

/// Throws Error where an output cannot be written, or would replace an input.
void check_outputs(std::span<const std::filesystem::path> outputs, std::span<const std::filesystem::path> inputs);
/// Throws Error where a folder that is to be written would hold an input, or lie in a store that is one.
void check_output_folder(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace voxloupe
