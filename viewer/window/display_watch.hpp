#pragma once

namespace voxloupe {

/// While it exists, a lost connection to the X server ends the process with a message, and leaves no partial file. It
/// belongs to the UI thread.
class DisplayWatch {
 public:
  DisplayWatch();
  DisplayWatch(const DisplayWatch&) = delete;
  ~DisplayWatch();
};

}  // namespace voxloupe
