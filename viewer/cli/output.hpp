#pragma once

#include <string>
#include <string_view>

#include "viewer/cli/command.hpp"

namespace voxloupe {

bool has_ending(std::string_view path, std::string_view ending);

/// Declares -o, which must have one of the `endings`.
void declare_output(Flags& flags, std::string& path, const std::vector<std::string>& endings, const std::string& help,
                    Flags::Count count);

}  // namespace voxloupe
