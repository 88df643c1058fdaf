#include "viewer/state/captions.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/sampler_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panes/compare_picture.hpp"
#include "viewer/ui/panes/overlays.hpp"
#include "viewer/ui/panes/pane.hpp"

namespace voxloupe {
namespace {

constexpr double kZoomPerNotch = 1.25;
constexpr double kHandleReach = 9;

/// The ends of the crosshair's lines, but for those too near its middle to turn it steadily.
std::vector<glm::dvec2> turn_handles(const Pane& pane) {
  if (!pane.ui.workspace.arrangement.show_crosshair) return {};
  const View& view = pane.ui.view();
  const glm::dvec2 middle = position_in_picture(world_plane(view), crosshair_on_plane(view), pane.size());
  const glm::dvec2 at = glm::floor(middle) + 0.5;
  const glm::dvec2 low(px(kCrosshairInset));
  const glm::dvec2 high = pane.size() - low;
  if (!Rect{low, high - low}.contains(at)) return {};
  std::vector<glm::dvec2> ends{{high.x, at.y}, {at.x, high.y}, {low.x, at.y}, {at.x, low.y}};
  std::erase_if(ends, [&](glm::dvec2 end) { return glm::distance(end, at) < px(40); });
  return ends;
}

bool over_handle(const Pane& pane, glm::dvec2 handle) {
  return pane.hovered && glm::distance(pane.pointer(), handle) <= px(kHandleReach);
}

/// The picture turns about the crosshair, following the pointer.
void turn_picture(View& view, glm::dvec2 size, glm::dvec2 from, glm::dvec2 to) {
  const SlicePlane plane = world_plane(view);
  const glm::dvec3 pivot = crosshair_on_plane(view);
  const glm::dvec3 normal = plane_normal(plane);
  const glm::dvec3 grabbed = plane.at(from, size) - pivot;
  const glm::dvec3 reached = plane.at(to, size) - pivot;
  turn_plane(view, normal, std::atan2(glm::dot(normal, glm::cross(reached, grabbed)), glm::dot(reached, grabbed)));
}

void begin_drags(const Pane& pane) {
  const glm::dvec2 size = pane.size();
  if (const auto button = pane.pan_button()) {
    const auto pan = [](View& view, glm::dvec2 from, glm::dvec2 to) { pan_plane(view, to - from); };
    pane.begin_drag(*button, pan, ImGuiMouseCursor_ResizeAll);
  } else if (pane.pressed(ImGuiMouseButton_Right)) {
    pane.begin_drag(ImGuiMouseButton_Right, [index = pane.ui.workspace.selected_index(), unit = double(px(300))](
                                                View& view, glm::dvec2 from, glm::dvec2 to) {
      ValueRange& window = view.scene.layers[index].window;
      window = dragged_window(window, (to - from) / unit);
    });
  } else if (pane.pressed(ImGuiMouseButton_Left)) {
    if (std::ranges::any_of(turn_handles(pane), [&](glm::dvec2 handle) { return over_handle(pane, handle); })) {
      const auto turn = [size](View& view, glm::dvec2 from, glm::dvec2 to) { turn_picture(view, size, from, to); };
      return pane.begin_drag(ImGuiMouseButton_Left, turn, ImGuiMouseCursor_Hand);
    }
    pane.begin_drag(ImGuiMouseButton_Left, [size](View& view, glm::dvec2, glm::dvec2 to) {
      view.crosshair = world_plane(view).at(glm::clamp(to, glm::dvec2(0), size), size);
    });
  }
}

void turn_wheel(const Pane& pane) {
  if (pane.wheel() == 0) return;
  View& view = pane.ui.view();
  if (ImGui::GetIO().KeyCtrl) {
    zoom_plane(view, std::pow(kZoomPerNotch, pane.wheel()), world_plane(view).at(pane.pointer(), pane.size()));
  } else {
    double whole = 0;
    pane.ui.wheel_steps = std::modf(pane.ui.wheel_steps + pane.wheel(), &whole);
    step_plane(view, int(whole));
  }
}

void draw_turn_handles(const Pane& pane) {
  int index = 0;
  for (const glm::dvec2 handle : turn_handles(pane)) {
    pane.name_handle(fmt::format("turn.{}", index++), handle);
    if (!pane.hovered) continue;
    const bool over = over_handle(pane, handle);
    pane.canvas.disc(handle, over ? 7 : 5, faded(color::kCanvas, 0.7));
    pane.canvas.disc(handle, over ? 5.5 : 3.5, over ? color::kAccent : color::kDim);
    if (over) {
      ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
      tooltip(pane.ui, {"Drag to turn the plane about the crosshair"});
    }
  }
}

void draw_slice_with(const Pane& pane, const Sampler& sampler) {
  Ui& ui = pane.ui;
  const View& view = ui.view();
  if (!has_plane(view)) return pane.draw_message("xDelta and yDelta span no plane. Press R to reset them.");
  turn_wheel(pane);
  begin_drags(pane);

  pane.draw_picture(slice_request(view, sampler, pane.size(), pane.canvas.scale));
  const SlicePlane plane = world_plane(view);
  if (pane.hovered || pane.dragged()) ui.pointed_at = plane.at(pane.pointer(), pane.size());

  const Arrangement& arrangement = ui.workspace.arrangement;
  if (arrangement.show_crosshair) draw_crosshair(pane.canvas, plane, crosshair_on_plane(view));
  draw_turn_handles(pane);
  const std::string place = plane_caption(view.base(), plane);
  const std::string filter = label_from_name(name_of(sampler.filter));
  ui.texts[fmt::format("{}.caption", name_of(pane.id))] = place;
  if (arrangement.layout == Layout::Compare) {
    draw_caption(pane.canvas, compare_title(pane), place);
  } else if (arrangement.show_annotations) {
    draw_caption(pane.canvas, place, filter);
  }
  if (arrangement.show_annotations) draw_slice_annotations(pane.canvas, view.base(), plane);
}

}  // namespace

void draw_slice_pane(const Pane& pane) { draw_slice_with(pane, pane.ui.view().scene.sampler); }

}  // namespace voxloupe
