#pragma once

#include <string>

#include "viewer/ui/ui.hpp"
#include "viewer/window/glfw_window.hpp"

namespace voxloupe {

/// Lets tests find controls and wait for results. Where the environment variable VOXLOUPE_PROBE names a file, the file
/// holds what the window shows, as JSON.
class Probe {
 public:
  struct Activity {
    bool settled;        // all input has had its effect
    bool at_rest;        // and loading and refinement have ended too
    std::size_t pauses;  // releases of the Pause key, with which a test marks the end of its input
  };

  Probe();

  /// Call it after the buffers are swapped. The file is replaced whole, and only when it would change.
  void update(const GlfwWindow& window, const Ui& ui, const Activity& activity);

 private:
  std::string path_;
  std::string written_;
};

}  // namespace voxloupe
