#include "viewer/window/frame_path.hpp"
#include "viewer/window/glfw_window.hpp"
#include "viewer/window/window.hpp"

namespace voxloupe {

MachineReport probe_machine(BackendOptions options) {
  MachineReport report{.path = "none", .reason = "there is no window to show frames in; the other commands need none"};
  std::optional<GlfwWindow> window;
  try {
    window.emplace(options.choice);
    report.opengl = window->opengl();
    report.window_gpu = window->gpu_uuid();
  } catch (const Error& error) {
    report.opengl = error.what();
  }
  options.window_gpu = [&] { return report.window_gpu; };
  report.chosen = choose_backend(options);
  if (window) {
    const ChosenPath chosen = choose_path(*report.chosen.backend, report.chosen.why_not_cuda);
    report.path = name_of(chosen.path);
    report.reason = chosen.reason;
  }
  return report;
}

}  // namespace voxloupe
