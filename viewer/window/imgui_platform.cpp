#include "viewer/window/imgui_platform.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <utility>

#include "viewer/ui/fonts.hpp"
#include "viewer/ui/theme.hpp"
#include "viewer/window/append_bytes.hpp"

// From 1.87 on, input is given to ImGui as events, not as state.
#define VOXLOUPE_IMGUI_EVENTS (IMGUI_VERSION_NUM >= 18700)

namespace voxloupe {

ImGuiPlatform::ImGuiPlatform(GlfwWindow& window) : window_(window), pointer_(-FLT_MAX) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // blinking would keep an idle window drawing
  io.ConfigDragClickToInputText = true;
  io.MouseDoubleClickTime = 0.4F;
#if VOXLOUPE_IMGUI_EVENTS
  io.ConfigInputTrickleEventQueue = false;  // InputQueue does that
#endif
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

ImGuiPlatform::~ImGuiPlatform() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void ImGuiPlatform::feed(const InputEvent& event) {
  GLFWwindow* handle = window_.handle();
  switch (event.kind) {
    case InputEvent::Kind::Move:
      pointer_ = event.vector;
      break;
    case InputEvent::Kind::Enter:
      inside_ = event.code != 0;
      break;
    case InputEvent::Kind::Button:
      if (event.code < int(buttons_.size())) buttons_[event.code] = event.action == GLFW_PRESS;
      break;
    case InputEvent::Kind::Wheel:
      ImGui_ImplGlfw_ScrollCallback(handle, event.vector.x, event.vector.y);
      break;
    case InputEvent::Kind::Character:
      ImGui_ImplGlfw_CharCallback(handle, event.code);
      break;
    case InputEvent::Kind::Key:
      ImGui_ImplGlfw_KeyCallback(handle, event.code, event.scancode, event.action, event.modifiers);
      hold_modifiers(event);
      break;
    case InputEvent::Kind::Drop:
      inside_ = true;  // no Enter comes while another program drags
      break;
    case InputEvent::Kind::Redraw:
      shown_.clear();
      break;
  }
}

/// The newer back end asks GLFW which are down now, which may be long after the key that is being fed.
void ImGuiPlatform::hold_modifiers([[maybe_unused]] const InputEvent& key) {
#if VOXLOUPE_IMGUI_EVENTS
  // In the order of GLFW's codes, which has those on the left, and then those on the right.
  constexpr std::array kModifiers{ImGuiMod_Shift, ImGuiMod_Ctrl, ImGuiMod_Alt, ImGuiMod_Super};
  if (key.code >= GLFW_KEY_LEFT_SHIFT && key.code <= GLFW_KEY_RIGHT_SUPER) {
    modifiers_[key.code - GLFW_KEY_LEFT_SHIFT] = key.action != GLFW_RELEASE;
  }
  for (std::size_t i = 0; i < kModifiers.size(); ++i) {
    ImGui::GetIO().AddKeyEvent(kModifiers[i], modifiers_[i] || modifiers_[i + kModifiers.size()]);
  }
#endif
}

// The newer ImGui routes shortcuts to a field one frame after it has asked for them.
bool ImGuiPlatform::takes_input() const {
  return !VOXLOUPE_IMGUI_EVENTS || !GImGui->ActiveIdIsJustActivated || GImGui->ActiveId != GImGui->InputTextState.ID;
}

void ImGuiPlatform::begin_frame(const std::vector<InputEvent>& events) {
  if (const double scale = window_.scale(); scale != scale_ || lacks_letters_) {
    load_fonts(scale);
    apply_theme();
    // The back end makes the first texture by itself.
    if (scale_ != 0) {
      ImGui_ImplOpenGL3_DestroyFontsTexture();
      ImGui_ImplOpenGL3_CreateFontsTexture();
    }
    scale_ = scale;
    shown_.clear();
  }
  for (const InputEvent& event : events) feed(event);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();

  // The back end has just polled the pointer as it is now, which may be ahead of the queue.
  ImGuiIO& io = ImGui::GetIO();
  const bool dragging = buttons_ != decltype(buttons_){};
  const ImVec2 pointer = inside_ || dragging ? ImVec2(pointer_.x, pointer_.y) : ImVec2(-FLT_MAX, -FLT_MAX);
#if VOXLOUPE_IMGUI_EVENTS
  io.AddMousePosEvent(pointer.x, pointer.y);
  for (int button = 0; button < int(buttons_.size()); ++button) io.AddMouseButtonEvent(button, buttons_[button]);
#else
  io.MousePos = pointer;
  for (int button = 0; button < int(buttons_.size()); ++button) io.MouseDown[button] = buttons_[button];
#endif
  const glm::vec2 size = window_.size();
  io.DisplaySize = {size.x, size.y};
  io.DisplayFramebufferScale = {1, 1};
  ImGui::NewFrame();
#if IMGUI_VERSION_NUM < 18800
  // A field that is entered again would keep its undo records, though its text may have changed, and be overrun.
  if (GImGui->InputTextState.ID != GImGui->ActiveId) GImGui->InputTextState.ID = 0;
#endif
}

bool ImGuiPlatform::end_frame(bool input_waits) {
  constexpr double kLongestUnshownSeconds = 0.03;
  ImGui::Render();
  // A frame that lacks letters is drawn again with them, and is not shown unless the last one lacked some too.
  const bool lacked_letters = std::exchange(lacks_letters_, fonts_lack_letters());
  if (lacks_letters_) glfwPostEmptyEvent();
  if (lacks_letters_ && !lacked_letters) return false;
  return !input_waits || glfwGetTime() >= shown_time_ + kLongestUnshownSeconds;
}

// Most frames after an input change nothing, and without a GPU each takes tens of milliseconds to draw.
void ImGuiPlatform::show(std::string pictures) {
  ImDrawData& frame = *ImGui::GetDrawData();
  std::string contents = std::move(pictures);
  append_bytes(contents, frame.DisplaySize);
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList& list = *frame.CmdLists[i];
    append_bytes(contents, std::span(list.VtxBuffer.Data, list.VtxBuffer.Size));
    append_bytes(contents, std::span(list.IdxBuffer.Data, list.IdxBuffer.Size));
    for (const ImDrawCmd& command : list.CmdBuffer) append_bytes(contents, command.ClipRect, command.ElemCount);
  }
  if (contents != shown_) {
    const ImVec4 back = ImGui::ColorConvertU32ToFloat4(color::kGap);
    glClearColor(back.x, back.y, back.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(&frame);
    window_.swap_buffers();
    shown_ = std::move(contents);
  }
  shown_time_ = glfwGetTime();
}

}  // namespace voxloupe
