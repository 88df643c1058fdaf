#pragma once

#include <string_view>

namespace voxloupe::io::dicom {

/// The UID in a file's first bytes, as a view of them; empty where they hold none.
std::string_view transfer_syntax_in(std::string_view head);

/// Throws an Error that names the syntax, unless it is empty or GDCM has a decoder for it.
void check_decodable(std::string_view uid);

}  // namespace voxloupe::io::dicom
