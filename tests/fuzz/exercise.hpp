#pragma once

#include <filesystem>
#include <string_view>

#include "tests/io/scratch_folder.hpp"

namespace voxloupe::fuzz {

/// Gives `bytes` to the reader that the ending of `name` calls for, as a file in `folder` if it needs one. Returns
/// whether they were accepted. Throws std::logic_error where a reader breaks its contract, and lets all but an Error
/// through.
bool exercise(const ScratchFolder& folder, const std::filesystem::path& name, std::string_view bytes);

}  // namespace voxloupe::fuzz
