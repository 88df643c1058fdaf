#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/backend/backend.hpp"
#include "core/support/clock.hpp"

struct GLFWwindow;

namespace voxloupe {

/// GLFW, and one window whose OpenGL 3.3 context is current on this thread. It is hidden until `show`.
class GlfwWindow {
 public:
  /// Unless the back end is to be the CPU, it prefers NVIDIA's GPU, to which CUDA's frames need no copying. Throws
  /// Error where there is no display, or no such OpenGL.
  explicit GlfwWindow(BackendChoice backend);

  GLFWwindow* handle() const { return window_.get(); }
  /// Shows the window at an unscaled_size, as far as the monitor has room. Zero gives one that suits the monitor.
  void show(glm::ivec2 wanted);
  /// Puts what was drawn on the screen, no more often than that is refreshed.
  void swap_buffers();
  /// Whether the close button has been pressed since the last call. Throws Error where Wayland's compositor has gone.
  bool take_close_request();
  bool is_minimized() const;
  void set_title(const std::string& title);
  /// The monitor's, or that of the environment variable VOXLOUPE_SCALE.
  double scale() const;
  /// In pixels.
  glm::ivec2 size() const;
  /// In pixels at scale 1.
  glm::ivec2 unscaled_size() const { return glm::round(glm::dvec2(size()) / scale()); }
  /// Pixels for each unit of the window system's coordinates.
  double pixel_ratio() const;
  /// The OpenGL device and version.
  std::string opengl() const;
  /// Of the GPU that draws the window; zeros where the driver does not tell.
  GpuUuid gpu_uuid() const;

 private:
  struct Library {
    explicit Library(bool wayland);
    Library(const Library&) = delete;
    ~Library();
  };

  void open();
  void open_on(bool wayland);

  std::optional<Library> library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::string title_;
  bool on_wayland_ = false;
  Clock::time_point next_swap_;
};

}  // namespace voxloupe
