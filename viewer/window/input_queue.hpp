#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "viewer/window/glfw_window.hpp"

namespace voxloupe {

struct InputEvent {
  enum class Kind { Move, Enter, Redraw, Wheel, Character, Button, Key, Drop };

  Kind kind;
  glm::dvec2 vector{0};  // the pointer's position in pixels, or the wheel's turn
  int code = 0;          // GLFW's button, key or character; for Enter, whether the pointer came in
  int scancode = 0;
  int action = 0;
  int modifiers = 0;
  std::vector<std::filesystem::path> paths;
};

/// Such as "Ctrl+Shift+Z", in the user's keyboard layout. Empty for a release, and for a key that has no name here.
std::string chord_of(const InputEvent& event);

/// GLFW's events, handed out so that a frame sees at most one press or release, with the pointer where it was then.
/// Otherwise a click that falls within one slow frame would be lost.
class InputQueue {
 public:
  explicit InputQueue(GlfwWindow& window);
  InputQueue(const InputQueue&) = delete;

  bool empty() const { return events_.empty(); }
  std::vector<InputEvent> take_frame();

 private:
  static InputQueue& of(GLFWwindow* window);

  GlfwWindow& window_;
  std::deque<InputEvent> events_;
};

}  // namespace voxloupe
