#pragma once

#include <array>

#include "viewer/window/input_queue.hpp"

namespace voxloupe {

/// Dear ImGui's context, and its GLFW and OpenGL back ends. All that differs from 1.86 to 1.91 is behind this header.
/// ImGui's coordinates are the window's pixels at every scale.
class ImGuiPlatform {
 public:
  explicit ImGuiPlatform(GlfwWindow& window);
  ImGuiPlatform(const ImGuiPlatform&) = delete;
  ~ImGuiPlatform();

  /// Whether the next frame may be given input. A text field that has just opened would miss Esc and Ctrl+A in it.
  bool takes_input() const;
  void begin_frame(const std::vector<InputEvent>& events);
  /// Returns whether the frame is to be shown. Each press, release and letter takes a frame, so while more input waits,
  /// only some are.
  bool end_frame(bool input_waits);
  /// Puts the frame on the screen, unless that has the same already. `pictures` is Presenter::contents.
  void show(std::string pictures);

 private:
  void feed(const InputEvent& event);
  void hold_modifiers(const InputEvent& key);

  GlfwWindow& window_;
  double scale_ = 0;  // that the fonts and the style were made for
  double shown_time_ = 0;
  std::string shown_;  // all that the screen's pixels were made from
  glm::vec2 pointer_;
  std::array<bool, 3> buttons_{};
  std::array<bool, 8> modifiers_{};
  bool inside_ = true;
  bool lacks_letters_ = false;
};

}  // namespace voxloupe
