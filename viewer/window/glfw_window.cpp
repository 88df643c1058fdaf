#include "viewer/window/glfw_window.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstdlib>

#include "core/support/error.hpp"
#include "viewer/ui/lettering.hpp"
#include "viewer/window/icon.hpp"

namespace voxloupe {
namespace {

const char* last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gave no reason";
}

GLFWwindow* create_window() {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "voxloupe");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "voxloupe");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "voxloupe");  // which finds the desktop entry, and so the icon
#endif
  GLFWwindow* window = glfwCreateWindow(1280, 720, "voxloupe", nullptr, nullptr);
  if (window == nullptr) fail("cannot open a window with OpenGL 3.3: {}", last_error());
  return window;
}

}  // namespace

GlfwWindow::Library::Library() {
#ifdef GLFW_PLATFORM_X11
  // GLFW 3.4 would try Wayland first, whose library then writes to the terminal.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) fail("cannot open a window: {}", last_error());
}

GlfwWindow::Library::~Library() { glfwTerminate(); }

GlfwWindow::GlfwWindow() : window_(create_window(), glfwDestroyWindow) {
  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) fail("cannot load the OpenGL driver's functions");
  glfwSwapInterval(1);
}

void GlfwWindow::show(glm::ivec2 wanted) {
  const double units = scale() / pixel_ratio();
  const bool known = wanted.x > 0 && wanted.y > 0;
  const glm::ivec2 smallest = glm::dvec2(720, 420) * units;
  glm::ivec2 size = glm::round((known ? glm::dvec2(wanted) : glm::dvec2(1480, 880)) * units);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    const glm::ivec2 least = glm::min(glm::ivec2(glm::dvec2(1280, 720) * units), room);
    size = known ? glm::max(glm::min(size, room), smallest) : glm::max(glm::min(size, room * 9 / 10), least);
  }
  glfwSetWindowSizeLimits(handle(), smallest.x, smallest.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowSize(handle(), size.x, size.y);
  set_icon(handle());
  glfwShowWindow(handle());
}

void GlfwWindow::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(handle(), on_one_line(title).c_str());
}

double GlfwWindow::scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  if (const char* wanted = std::getenv("VOXLOUPE_SCALE")) scale = std::strtof(wanted, nullptr);
  return scale > 0 ? std::clamp(scale, 0.5F, 4.0F) : 1;
}

glm::ivec2 GlfwWindow::size() const {
  glm::ivec2 size;
  glfwGetFramebufferSize(handle(), &size.x, &size.y);
  return size;
}

double GlfwWindow::pixel_ratio() const {
  int width = 0;
  glfwGetWindowSize(handle(), &width, nullptr);
  return width > 0 ? double(size().x) / width : 1;
}

std::string GlfwWindow::opengl() const {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

}  // namespace voxloupe
