#pragma once

#include "viewer/cli/command.hpp"

namespace voxloupe {

/// All that the commands declare, for cmake/command_docs.py. Its form may change at any time.
std::string declarations_as_json(const Command& window, const std::vector<Command>& others);

}  // namespace voxloupe
