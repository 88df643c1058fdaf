#pragma once

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

/// One pane during one frame: where to draw, and what the pointer is doing there.
struct Pane {
  Ui& ui;
  PaneId id;
  Canvas canvas;
  bool hovered;  // the pointer is over it, and free to start something

  glm::dvec2 size() const { return canvas.size(); }
  /// The centre of the pixel under the pointer.
  glm::dvec2 pointer() const { return glm::floor(ui.pointer() - canvas.area.origin) + 0.5; }
  bool pressed(ImGuiMouseButton button) const { return hovered && ImGui::IsMouseClicked(button); }
  bool dragged() const { return ui.drag && ui.drag->pane == id; }
  /// With Shift, the wheel belongs to time.
  double wheel() const { return hovered && !ImGui::GetIO().KeyShift ? ImGui::GetIO().MouseWheel : 0; }
  /// The button that has just begun a pan: the middle one, or the left with Shift.
  std::optional<ImGuiMouseButton> pan_button() const;

  void begin_drag(ImGuiMouseButton button, Drag::Apply apply, ImGuiMouseCursor cursor = ImGuiMouseCursor_Arrow) const;
  /// Draws a slice or a 3D picture of the view, as the layout shows it.
  void draw_picture(const PictureRequest& request, const Strokes& strokes = {}) const;
  /// Draws just this picture over the whole pane, or why there is none. A pane with several gives each a `suffix`.
  void draw_request(const PictureRequest& request, const Strokes& strokes, const std::string& suffix = "") const;
  /// Words in the middle of the pane.
  void draw_message(const std::string& words) const;
  /// Shows, with the cursor and a tooltip, that the handle under the pointer can be dragged.
  void hint_drag(const Tip& tip) const;
  /// Tells tests where a handle is, as "pane.handle".
  void name_handle(const std::string& name, glm::dvec2 position) const;
};

// The two kinds of pane. They are drawn only while the view has a layer.

void draw_slice_pane(const Pane& pane);
void draw_volume_pane(const Pane& pane);

}  // namespace voxloupe
