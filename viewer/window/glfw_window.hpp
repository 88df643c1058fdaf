#pragma once

#include <memory>
#include <string>

#include "core/support/host_device.hpp"

struct GLFWwindow;

namespace voxloupe {

/// GLFW, and one window whose OpenGL 3.3 context is current on this thread. It is hidden until `show`.
class GlfwWindow {
 public:
  /// Throws Error where there is no display, or no such OpenGL.
  GlfwWindow();

  GLFWwindow* handle() const { return window_.get(); }
  /// Shows the window at an unscaled_size, as far as the monitor has room. Zero gives one that suits the monitor.
  void show(glm::ivec2 wanted);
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

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    ~Library();
  };

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::string title_;
};

}  // namespace voxloupe
