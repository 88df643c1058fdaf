#pragma once

#include "viewer/files/record.hpp"
#include "viewer/state/layers.hpp"

namespace voxloupe {

/// The members that say which file to read, and how.
void file_members(Record& record, FileRequest& file);
void geometry_members(Record& record, Geometry& geometry);

constexpr std::size_t kMostViewBytes = 4 << 20;

/// All of a view or settings file. Throws Error where it is too large to be one.
std::string read_small_file(const std::filesystem::path& path);

}  // namespace voxloupe
