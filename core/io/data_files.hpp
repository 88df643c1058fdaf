#pragma once

#include <functional>

#include "core/io/stored_array.hpp"

namespace voxloupe::io {

// NRRD and MetaImage headers keep their voxels after the header, in one other file, or in a series of files.

/// The names from "slice%03d.raw FIRST LAST STEP"; nothing where `words` are not of that form.
std::optional<std::vector<std::string>> numbered_names(std::span<const std::string_view> words);

/// The lines that are left in a header, one name each.
std::vector<std::string> listed_names(TextStream& header);

/// Turns an open file into the stream of its `bytes` bytes of voxels.
using OpenVoxels = std::function<StreamPtr(const std::shared_ptr<FileStream>& file, std::uint64_t bytes)>;

/// Reads the array from files beside the header, each of which holds an equal part.
void read_data_files(Reading& reading, const std::vector<std::string>& names, const StoredArray& array,
                     const OpenVoxels& open);

/// Skips `count` bytes or, for -1, all but the last `bytes` of a stored stream.
void skip_to_voxels(Stream& stream, std::int64_t count, std::uint64_t bytes);

}  // namespace voxloupe::io
