#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/io/bytes/file.hpp"

namespace voxloupe::io {

/// Whether the name ends, in any letter case, with one of `endings`, which are parted by spaces.
bool has_ending(const Path& path, std::string_view endings);

/// The folder that holds `path`; never empty.
Path folder_of(const Path& path);

/// A folder's files that are not hidden, in natural order.
std::vector<Path> files_in(const Path& folder);

/// Orders runs of digits by their value, so that "2" comes before "10".
bool natural_less(std::string_view a, std::string_view b);

/// The file that a header names, relative to the header. Where the exact name is missing, it takes the name as Windows
/// would: in any letter case, and with backslashes.
std::optional<Path> find_beside(const Path& header, std::string_view name);

/// Of the files that a folder's volume is stacked from.
constexpr std::string_view kSliceEndings = ".dcm .dcm.gz .dicom .ima .png .stk .tif .tiff";

}  // namespace voxloupe::io
