#pragma once

#include <chrono>
#include <memory>

#include "viewer/state/timeline.hpp"

namespace voxloupe {

/// With no push for so long, a program has paused.
constexpr std::chrono::seconds kFeedPause{2};

/// How a live layer's voxels are coming.
struct Feed {
  double rate = 0;  // pushes a second; 0 in a pause
  bool connected = false;
  bool by_ipc = false;                       // from GPU memory to GPU memory
  std::shared_ptr<const Timeline> timeline;  // null where no history is kept
  std::uint64_t shown = 0;                   // the id of the push that the layer has, or is about to have
  bool pinned = false;                       // it stays at that push, and does not follow the latest
  std::size_t kept_bytes = 0;
  std::size_t budget = 0;     // for the histories of all live layers
  std::string likelier_axes;  // where the array is likelier a tensor with its channels first, as `axes` would say it
};

/// Of the programs that let the window pause them.
struct Pausing {
  bool offered = false;       // there is one
  bool paused = false;        // each stops in its next pausable push
  bool waiting = false;       // one has stopped
  bool at_first_bad = false;  // the first push with NaN or infinity pauses them
};

}  // namespace voxloupe
