#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {

Rect take_strip(Rect& area, double height) {
  area.size.y -= height + px(1);
  const Rect strip{{area.origin.x, area.end().y + px(1)}, {area.size.x, height}};
  window_canvas(strip).box({0, 0}, strip.size, color::kPanel);
  return strip;
}

Rect take_control_strip(Rect& area) {
  const Rect strip = take_strip(area, px(37));
  ImGui::SetCursorScreenPos(to_imgui(strip.origin + glm::dvec2(px(8), px(6))));
  return strip;
}

int time_wheel_notches(Ui& ui) { return ImGui::GetIO().KeyShift && ImGui::IsWindowHovered() ? ui.wheel_notches() : 0; }

void draw_dock_title(const Canvas& canvas, double title_x, const std::string& title) {
  canvas.text({title_x, px(8)}, {0, 0}, elided(title, float(canvas.size().x - title_x) - px(158)), color::kText);
}

bool dock_button(Ui& ui, const Rect& dock, const std::string& id, const char* label, const Tip& tip) {
  ImGui::SetCursorScreenPos(to_imgui({dock.end().x - px(143), dock.origin.y + px(4)}));
  return button(ui, id, label, tip, px(106));
}

}  // namespace voxloupe
