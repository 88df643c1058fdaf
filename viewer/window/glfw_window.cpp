#include "viewer/window/glfw_window.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "core/support/error.hpp"
#include "core/support/letters.hpp"
#include "viewer/window/icon.hpp"
#include "viewer/window/render_offload.hpp"
#include "viewer/window/wayland_seat.hpp"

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

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

/// GLFW 3.4 can have both window systems, and 3.3 is built for one of them.
bool glfw_has(std::string_view system) {
  return std::string_view(glfwGetVersionString()).find(system) != std::string_view::npos;
}

}  // namespace

GlfwWindow::Library::Library(bool wayland) {
  // GLFW 3.3 and 3.4 would crash.
  if (wayland && wayland_lacks_seat()) {
    fail(
        "cannot open a window: this Wayland compositor has no keyboard or pointer, which GLFW needs; give it a seat, "
        "or turn on Xwayland");
  }
#ifdef GLFW_PLATFORM
  glfwInitHint(GLFW_PLATFORM, wayland ? GLFW_PLATFORM_WAYLAND : GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) fail("cannot open a window: {}", last_error());
}

GlfwWindow::Library::~Library() { glfwTerminate(); }

GlfwWindow::GlfwWindow(BackendChoice backend) : window_(nullptr, glfwDestroyWindow) {
  open();
  if (VOXLOUPE_HAS_CUDA == 0 || backend == BackendChoice::Cpu || !suits_render_offload()) return;
  try {
    set_render_offload(true);
    open();
  } catch (const Error&) {
    set_render_offload(false);
    open();
  }
}

void GlfwWindow::open() {
  const bool wayland = is_set("WAYLAND_DISPLAY") && glfw_has("Wayland");
  const bool x11 = is_set("DISPLAY") && glfw_has("X11");
  if (!wayland && !x11) {
    if (is_set("WAYLAND_DISPLAY")) {
      fail(
          "cannot open a window: this desktop has only Wayland, and the GLFW library only X11; install or turn on "
          "Xwayland, or build voxloupe with GLFW 3.4 or the package libglfw3-wayland");
    }
    if (is_set("DISPLAY")) {
      fail(
          "cannot open a window: this desktop has only X11, and the GLFW library only Wayland; install the package "
          "libglfw3 in place of libglfw3-wayland");
    }
    fail("cannot open a window: there is no display, since neither DISPLAY nor WAYLAND_DISPLAY is set");
  }
  try {
    open_on(wayland);
  } catch (const Error&) {
    if (!wayland || !x11) throw;
    open_on(false);  // as where tmux has kept the variable of an earlier desktop
  }
}

void GlfwWindow::open_on(bool wayland) {
  window_.reset();
  library_.emplace(wayland);
  window_.reset(create_window());
  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) fail("cannot load the OpenGL driver's functions");
  // Wayland never tears, and its wait for the next refresh lasts for as long as the window is hidden.
  glfwSwapInterval(wayland ? 0 : 1);
  on_wayland_ = wayland;
}

void GlfwWindow::swap_buffers() {
  if (on_wayland_) {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    const Clock::duration period =
        Clock::duration(std::chrono::seconds(1)) / std::max(mode != nullptr ? mode->refreshRate : 0, 60);
    std::this_thread::sleep_until(next_swap_);
    next_swap_ = std::max(next_swap_, Clock::now() - period) + period;
  }
  glfwSwapBuffers(handle());
}

void GlfwWindow::show(glm::ivec2 wanted) {
  const double units = scale() / pixel_ratio();
  const bool known = wanted.x > 0 && wanted.y > 0;
  const glm::ivec2 smallest = glm::dvec2(720, 420) * units;
  glm::ivec2 size = glm::round((known ? glm::dvec2(wanted) : glm::dvec2(1480, 880)) * units);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    // Wayland gives that in pixels, and a window's size in units that it scales.
    float pixels_per_unit = 1;
    if (on_wayland_) glfwGetMonitorContentScale(monitor, &pixels_per_unit, nullptr);
    room = glm::vec2(room) / pixels_per_unit;
    const glm::ivec2 least = glm::min(glm::ivec2(glm::dvec2(1280, 720) * units), room);
    size = known ? glm::max(glm::min(size, room), smallest) : glm::max(glm::min(size, room * 9 / 10), least);
  }
  glfwSetWindowSizeLimits(handle(), smallest.x, smallest.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowSize(handle(), size.x, size.y);
  set_icon(handle());
  glfwShowWindow(handle());
}

bool GlfwWindow::take_close_request() {
  if (glfwWindowShouldClose(handle()) == GLFW_FALSE) return false;
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  if (!on_wayland_) return true;
  // GLFW tells of a compositor that has gone by making the request at every poll.
  glfwPollEvents();
  if (glfwWindowShouldClose(handle()) != GLFW_FALSE) fail("the connection to the display was lost");
  glfwPostEmptyEvent();  // in place of a wake-up that the poll has swallowed
  return true;
}

bool GlfwWindow::is_minimized() const { return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) != GLFW_FALSE; }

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

// cudaGLGetDevices would tell the same, but would hold up the window until CUDA has started.
GpuUuid GlfwWindow::gpu_uuid() const {
  constexpr GLenum kDeviceUuid = 0x9597;
  GpuUuid uuid{};
  if (glfwExtensionSupported("GL_EXT_memory_object") == GLFW_FALSE) return uuid;
  const auto get = reinterpret_cast<void (*)(GLenum, GLuint, char*)>(glfwGetProcAddress("glGetUnsignedBytei_vEXT"));
  get(kDeviceUuid, 0, uuid.data());
  return uuid;
}

}  // namespace voxloupe
