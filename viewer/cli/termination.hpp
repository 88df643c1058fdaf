#pragma once

namespace voxloupe {

/// Makes each way in which the process can be ended from outside a clean one. A file-size limit and a closed pipe
/// become errors of the write. SIGINT, SIGTERM and SIGHUP, and an exception in a library's own thread, leave no part of
/// a file behind. Call it once, before any other thread starts.
void handle_termination();

}  // namespace voxloupe
