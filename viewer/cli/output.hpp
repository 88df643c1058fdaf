#pragma once

#include <string>

#include "viewer/cli/command.hpp"

namespace voxloupe {

/// Declares -o, which must have one of the `endings`.
void declare_output(Flags& flags, std::string& path, const std::vector<std::string>& endings, const std::string& help,
                    Flags::Count count);

}  // namespace voxloupe
