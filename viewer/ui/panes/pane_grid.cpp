#include "viewer/ui/choices.hpp"
#include "viewer/ui/chrome.hpp"
#include "viewer/ui/panels/panels.hpp"
#include "viewer/ui/panes/layouts.hpp"
#include "viewer/ui/panes/pane.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

/// Draws the dividers too.
std::vector<PlacedPane> place_panes(Ui& ui, const Rect& area) {
  Arrangement& arrangement = ui.workspace.arrangement;
  const std::vector<PaneId> ids = shown_panes(ui.workspace);
  if (ids.size() == 1) return {{ids[0], area}};

  std::vector<PlacedPane> placed;
  placed.reserve(ids.size());
  for (const PaneId id : ids) placed.push_back({id, area});
  if (ids.size() == 3) {
    const double gap = px(kDividerWidth);
    const double width = std::max(std::floor((area.size.x - 2 * gap) / 3), 1.0);
    for (int i = 0; i < 3; ++i) placed[i].area = {area.origin + glm::dvec2(i * (width + gap), 0), {width, area.size.y}};
    return placed;
  }
  glm::dvec2& split = arrangement.splits.try_emplace(arrangement.layout, 0.5).first->second;
  for (int axis = 0; axis < (ids.size() > 2 ? 2 : 1); ++axis) {
    // An even room lets two halves be equal to the pixel.
    const double room = 2 * std::floor((area.size[axis] - px(kDividerWidth)) / 2);
    const double first = std::round(room * split[axis]);
    Rect line = area;
    line.origin[axis] += first;
    line.size[axis] = area.size[axis] - room;
    for (std::size_t i = 0; i < placed.size(); ++i) {
      const bool second = ((i >> axis) & 1) != 0;
      if (second) placed[i].area.origin[axis] = line.end()[axis];
      placed[i].area.size[axis] = std::max(1.0, second ? room - first : first);
    }
    if (const auto to = divider(ui, axis == 0 ? "columns" : "rows", line, axis)) {
      const double share = std::clamp((*to - area.origin[axis]) / room, 0.2, 0.8);
      split[axis] = std::abs(share - 0.5) < 0.01 ? 0.5 : share;
    }
  }
  return placed;
}

void toggle_maximized(Arrangement& arrangement, PaneId id) {
  const bool is_difference = id == PaneId::Difference || id == PaneId::DifferenceVolume;
  arrangement.single = !is_difference ? id : shows_volume(id) ? PaneId::Volume : PaneId::Slice;
  arrangement.toggle(Layout::Single);
}

/// In the top right corner: a button to maximise or restore, and in Single the choice of pane.
void draw_corner(Ui& ui, const PlacedPane& pane) {
  Arrangement& arrangement = ui.workspace.arrangement;
  const bool single = arrangement.layout == Layout::Single;
  if (!single && (!pane.area.contains(ui.pointer()) || ui.drag)) return;
  const glm::dvec2 at(pane.area.end().x - px(8) - ImGui::GetFrameHeight(), pane.area.origin.y + px(8));
  if (single) {
    const Choice choices[] = {{"Slice", {"Show the slice"}}, {"3D", {"Show the volume"}}};
    const float width = natural_width(choices);
    ImGui::SetCursorScreenPos(to_imgui(at - glm::dvec2(width + px(6), 0)));
    if (const auto picked = segmented(ui, "single", choices, shows_volume(pane.id) ? 1 : 0, width)) {
      arrangement.single = *picked == 1 ? PaneId::Volume : PaneId::Slice;
    }
  }
  ImGui::SetCursorScreenPos(to_imgui(at));
  if (icon_button(ui, "maximize", single ? icon::kRestore : icon::kMaximize,
                  {single ? "Restore the other panes" : "Maximise this pane", "Double click, M"})) {
    toggle_maximized(arrangement, pane.id);
  }
}

/// The commonest 3D controls, while the pointer is over the pane: in a small window their section is out of sight.
void draw_quick_controls(Ui& ui, const PlacedPane& pane) {
  const bool wanted = pane.id == PaneId::Volume && ui.workspace.arrangement.layout != Layout::Compare;
  // The list of modes may reach out of the pane.
  const bool in_use = pane.area.contains(ui.pointer()) || ImGui::IsPopupOpen("3d.mode");
  if (!wanted || !in_use || ui.drag) return;
  const auto width = float(pane.area.size.x);
  ImGui::SetCursorScreenPos(
      to_imgui({pane.area.origin.x + px(10), pane.area.end().y - px(10) - ImGui::GetFrameHeight()}));
  const float list_width = std::clamp(width - px(20), px(20), px(84));
  draw_shared_mode_choice(ui, "3d.mode", width < px(380) ? std::optional(list_width) : std::nullopt);
  if (width < px(260)) return;  // the checkbox would cover the axes
  ImGui::SameLine(0, px(12));
  checkbox(ui, "3d.cut", "Cut", ui.view().style.cut_at_plane, {"Leave out what lies on this side of the plane"});
}

void draw_pane(Ui& ui, const PlacedPane& placed) {
  const Rect& area = placed.area;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ui.rects[std::string(name_of(placed.id))] = area;
  ImGui::PushClipRect(to_imgui(area.origin), to_imgui(area.end()), true);
  list.AddRectFilled(to_imgui(area.origin), to_imgui(area.end()), to_color(ui.view().scene.background));

  // A pane is no item: it has the pointer wherever no control does.
  const bool hovered = area.contains(ui.pointer()) && ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered() &&
                       !ImGui::IsAnyItemActive() && !ui.drag;
  if (hovered) ui.hovered_pane = placed.id;
  const bool doubled = hovered && ui.workspace.tool == Tool::Crosshair && !ImGui::GetIO().KeyCtrl &&
                       ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  (shows_volume(placed.id) ? draw_volume_pane
                           : draw_slice_pane)({ui, placed.id, window_canvas(area), hovered && !doubled});
  draw_corner(ui, placed);
  draw_quick_controls(ui, placed);
  if (doubled) toggle_maximized(ui.workspace.arrangement, placed.id);
  ImGui::PopClipRect();
}

}  // namespace

void draw_panes(Ui& ui, const Rect& whole) {
  Rect area = whole;
  draw_history_strip(ui, area);
  draw_time_strip(ui, area);
  draw_dock(ui, area);
  if (area.size.x < 8 || area.size.y < 8) return;
  const std::vector<PlacedPane> panes = place_panes(ui, area);
  frame_view(ui.view(), panes);
  if (ui.view().empty()) return draw_empty_view(ui, area);
  for (const PlacedPane& pane : panes) draw_pane(ui, pane);
}

}  // namespace voxloupe
