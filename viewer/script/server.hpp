#pragma once

#include "viewer/control/controller.hpp"

namespace voxloupe {

/// A client of the controller that answers the calls of the script that started this process. README.md describes how.
class ScriptServer {
 public:
  /// `wake` is called, from any thread, when `update` has something to do. Throws Error where there is no script.
  ScriptServer(Controller& controller, bool has_window, ComposeExport compose, std::function<void()> wake);
  ~ScriptServer();

  /// Begins the calls that have come, and takes the others further. Returns false once the viewer is to close: when the
  /// script says so or, with no window, has ended.
  bool update();
  /// Lets the calls that wait for a change see what the controller's own update has brought.
  void poll();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Serves the script with no display, and ends the process when that is over.
[[noreturn]] void run_without_window(const BackendOptions& backend, bool listen, ComposeExport compose);

}  // namespace voxloupe
