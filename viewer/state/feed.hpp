#pragma once

#include <chrono>

namespace voxloupe {

/// With no push for so long, a program has paused.
constexpr std::chrono::seconds kFeedPause{2};

/// How a live layer's voxels are coming.
struct Feed {
  double rate = 0;  // pushes a second; 0 in a pause
  bool connected = false;
  bool by_ipc = false;  // from GPU memory to GPU memory
};

}  // namespace voxloupe
