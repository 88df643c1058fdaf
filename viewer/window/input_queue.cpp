#include "viewer/window/input_queue.hpp"

#include <GLFW/glfw3.h>

#include <cctype>

namespace voxloupe {
namespace {

using Kind = InputEvent::Kind;

std::string key_name(int key, int scancode) {
  constexpr std::pair<int, const char*> kNames[] = {{GLFW_KEY_SPACE, "Space"},
                                                    {GLFW_KEY_ESCAPE, "Esc"},
                                                    {GLFW_KEY_ENTER, "Enter"},
                                                    {GLFW_KEY_KP_ENTER, "Enter"},
                                                    {GLFW_KEY_TAB, "Tab"},
                                                    {GLFW_KEY_DELETE, "Delete"},
                                                    {GLFW_KEY_UP, "Up"},
                                                    {GLFW_KEY_DOWN, "Down"},
                                                    {GLFW_KEY_LEFT, "Left"},
                                                    {GLFW_KEY_RIGHT, "Right"},
                                                    {GLFW_KEY_END, "End"},
                                                    {GLFW_KEY_PAGE_UP, "Page Up"},
                                                    {GLFW_KEY_PAGE_DOWN, "Page Down"}};
  for (const auto& [code, name] : kNames) {
    if (code == key) return name;
  }
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return "F" + std::to_string(key - GLFW_KEY_F1 + 1);
  const char* printed = glfwGetKeyName(key, scancode);
  if (printed != nullptr && std::isalpha(static_cast<unsigned char>(*printed)) != 0)
    return {char(std::toupper(*printed))};
  // Keys that print no Latin letter go by their place on a US keyboard, which is what GLFW's codes are in ASCII.
  return key > GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT ? std::string{char(key)} : "";
}

}  // namespace

std::string chord_of(const InputEvent& event) {
  if (event.kind != Kind::Key || event.action == GLFW_RELEASE) return "";
  const std::string name = key_name(event.code, event.scancode);
  if (name.empty()) return "";
  const auto held = [&](int modifier, const char* text) { return (event.modifiers & modifier) != 0 ? text : ""; };
  return std::string(held(GLFW_MOD_CONTROL, "Ctrl+")) + held(GLFW_MOD_ALT, "Alt+") + held(GLFW_MOD_SUPER, "Super+") +
         held(GLFW_MOD_SHIFT, "Shift+") + name;
}

InputQueue& InputQueue::of(GLFWwindow* window) { return *static_cast<InputQueue*>(glfwGetWindowUserPointer(window)); }

InputQueue::InputQueue(GlfwWindow& window) : window_(window) {
  GLFWwindow* handle = window.handle();
  glfwSetWindowUserPointer(handle, this);
  glfwSetCursorPosCallback(handle, [](GLFWwindow* from, double x, double y) {
    of(from).events_.push_back({Kind::Move, {x, y}});
  });
  glfwSetCursorEnterCallback(handle, [](GLFWwindow* from, int entered) {
    of(from).events_.push_back({.kind = Kind::Enter, .code = entered});
  });
  glfwSetScrollCallback(handle, [](GLFWwindow* from, double x, double y) {
    of(from).events_.push_back({Kind::Wheel, {x, y}});
  });
  glfwSetCharCallback(handle, [](GLFWwindow* from, unsigned character) {
    of(from).events_.push_back({.kind = Kind::Character, .code = int(character)});
  });
  glfwSetMouseButtonCallback(handle, [](GLFWwindow* from, int button, int action, int modifiers) {
    of(from).events_.push_back({.kind = Kind::Button, .code = button, .action = action, .modifiers = modifiers});
  });
  glfwSetKeyCallback(handle, [](GLFWwindow* from, int key, int scancode, int action, int modifiers) {
    // Repeats that pile up behind slow frames would go on after the key is let go.
    if (action == GLFW_REPEAT && of(from).events_.size() > 2) return;
    of(from).events_.push_back({Kind::Key, {}, key, scancode, action, modifiers});
  });
  glfwSetDropCallback(handle, [](GLFWwindow* from, int count, const char** paths) {
    of(from).events_.push_back({.kind = Kind::Drop, .paths = {paths, paths + count}});
  });
  glfwSetWindowRefreshCallback(handle, [](GLFWwindow* from) { of(from).events_.push_back({Kind::Redraw}); });
  glfwSetFramebufferSizeCallback(handle,
                                 [](GLFWwindow* from, int, int) { of(from).events_.push_back({Kind::Redraw}); });
  glfwSetWindowContentScaleCallback(handle,
                                    [](GLFWwindow* from, float, float) { of(from).events_.push_back({Kind::Redraw}); });
}

std::vector<InputEvent> InputQueue::take_frame() {
  std::vector<InputEvent> taken;
  const double ratio = events_.empty() ? 1 : window_.pixel_ratio();
  while (!events_.empty()) {
    const Kind kind = events_.front().kind;
    const bool alone = kind >= Kind::Button;
    // Moves go together, and so do turns of the wheel; but each acts where the pointer has been seen to be.
    if (!taken.empty() && (alone || (kind == Kind::Wheel) != (taken.back().kind == Kind::Wheel))) break;
    taken.push_back(std::move(events_.front()));
    events_.pop_front();
    if (kind == Kind::Move) taken.back().vector *= ratio;
    if (alone) break;
  }
  return taken;
}

}  // namespace voxloupe
