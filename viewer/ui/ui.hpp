#pragma once

#include <optional>

#include "viewer/control/controller.hpp"
#include "viewer/control/readings.hpp"
#include "viewer/control/recovery.hpp"
#include "viewer/state/label_list.hpp"
#include "viewer/ui/dialogs/dialog.hpp"
#include "viewer/ui/services.hpp"

namespace voxloupe {

/// A drag in a pane. Each frame the view is put back as it was at the start, and the whole drag is applied to it.
struct Drag {
  using Apply = std::function<void(View& view, glm::dvec2 from, glm::dvec2 to)>;  // positions are in the pane's pixels

  Apply apply;
  PaneId pane;
  int button;
  ImGuiMouseCursor cursor;
  View start;
  View latest;
  glm::dvec2 origin;  // of the pane
  glm::dvec2 from, to;
};

/// What a drag in the histogram holds, and how things were when it began.
struct HistogramGrab {
  enum class Part { Low, High, Window, Level, Point, Line, Curve };

  Part part;
  std::size_t point;  // of the curve
  ValueRange range;   // that the plot spans
  glm::dvec2 from;
  ValueRange window;
  TransferFunction curve;
};

/// What every part of the UI is given.
struct Ui {
  Controller& controller;
  Readings& readings;
  Recovery& recovery;
  Services& services;
  Workspace& workspace = controller.workspace();

  std::string confirmation;  // see confirm
  double confirmation_time = 0;
  std::unique_ptr<Dialog> dialog;  // set it to open one
  double dialog_time = 0;          // when it appeared
  std::optional<Drag> drag;
  std::optional<HistogramGrab> histogram_grab;
  LabelList label_list;
  std::array<char, 64> label_search{};
  double last_input_time = 0;
  double wheel_steps = 0;  // the part of a step that a touchpad has left over

  // Found afresh in each frame.
  std::string chord;  // see take_key
  std::optional<PaneId> hovered_pane;
  bool cropping = false;                     // the Crop section is open
  std::optional<glm::dvec3> pointed_at;      // the world point under the pointer, in a slice
  std::optional<double> wake_after;          // seconds until a frame is wanted even without input
  std::map<std::string, Rect> rects;         // where things are, by name
  std::map<std::string, std::string> texts;  // for tests: what they say

  View& view() const { return workspace.view; }
  glm::dvec2 pointer() const { return from_imgui(ImGui::GetIO().MousePos); }
  void wake_in(double seconds) { wake_after = std::min(seconds, wake_after.value_or(seconds)); }
  /// Whether a key was pressed that nothing has taken yet. Only the first to ask gets it.
  bool take_key(const char* key) { return chord == key && !std::exchange(chord, {}).empty(); }
  /// Says in the menu bar, for a few seconds, that something is done.
  void confirm(std::string words) {
    confirmation = std::move(words);
    confirmation_time = ImGui::GetTime();
  }
  /// The whole steps that the wheel has turned. Call it at most once in a frame.
  int wheel_notches();
  /// Runs some work, and shows what it throws as a message.
  void attempt(const std::function<void()>& action) const;
};

/// The input that ImGui is not asked about.
struct FrameInput {
  bool any = false;
  bool minimized = false;
  std::string chord;  // the key that was pressed, such as "Ctrl+Q"
  std::vector<std::filesystem::path> dropped;
};

/// Updates the controller, and all that the UI holds of its view. Call it between frames.
void update_controller(Ui& ui);

/// The whole window, between ImGui's NewFrame and Render.
void draw_ui(Ui& ui, const FrameInput& input);

}  // namespace voxloupe
