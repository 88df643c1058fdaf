#pragma once

namespace voxloupe {

/// Returns the exit status: 0 when done, 1 when the work failed, 2 when the command line is wrong, and 3 when `diff`
/// finds a difference.
int run_command_line(int argc, char** argv);

}  // namespace voxloupe
