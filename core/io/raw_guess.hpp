#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/io/load.hpp"

namespace voxloupe {

/// A first guess from a name like foot_256x256x256_uint8.raw. The file's length settles what the name leaves open: the
/// type, or the side of a cube. `dims` stay zero where nothing fits.
RawLayout guess_raw_layout(const std::filesystem::path& path, std::uint64_t file_bytes);

/// Nothing where the layout fills the file exactly. Otherwise a sentence, and whether the file can still be read.
struct RawMismatch {
  std::string text;
  bool readable = false;
};
std::optional<RawMismatch> check_raw_length(const RawLayout& layout, std::uint64_t file_bytes,
                                            const std::string& axes = "");

/// The bytes that the voxels take, with all their gaps; 0 where the layout makes no sense.
std::uint64_t raw_voxel_bytes(const RawLayout& layout, const std::string& axes);

/// For a file that is too long, a space and a sentence that says what would fill it exactly; or nothing.
std::string explain_spare_bytes(const RawLayout& layout, const std::string& axes, std::uint64_t file_bytes);

}  // namespace voxloupe
