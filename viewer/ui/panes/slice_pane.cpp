#include "viewer/state/captions.hpp"
#include "viewer/state/linked_planes.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/pointer_speeds.hpp"
#include "viewer/state/sampler_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/panes/compare_picture.hpp"
#include "viewer/ui/panes/measure_tool.hpp"
#include "viewer/ui/panes/overlays.hpp"
#include "viewer/ui/panes/region_tool.hpp"

namespace voxloupe {
namespace {

constexpr double kHandleReach = 9;

bool linked(const Pane& pane) { return is_linked(pane.ui.workspace.arrangement, pane.id); }

CrosshairLines crosshair_of(const Pane& pane) {
  return crosshair_lines(pane.canvas, pane.ui.view(), pane.ui.workspace.arrangement, pane.id);
}

/// The ends of the crosshair's lines, but for those too near its middle to turn it steadily.
std::vector<glm::dvec2> turn_handles(const Pane& pane) {
  if (!pane.ui.workspace.arrangement.show_crosshair || pane.ui.workspace.tool != Tool::Crosshair) return {};
  const CrosshairLines lines = crosshair_of(pane);
  std::vector<glm::dvec2> ends;
  for (const CrosshairLines::Arm& arm : lines.arms) {
    if (arm.to - arm.from >= px(28)) ends.push_back(lines.middle + arm.direction * arm.to);
  }
  return ends;
}

bool over_handle(const Pane& pane, glm::dvec2 handle) {
  return pane.hovered && glm::distance(pane.pointer(), handle) <= px(kHandleReach);
}

/// Among linked slices the lines follow the pointer. In a slice on its own the picture does.
Drag::Apply turning(const Pane& pane) {
  return [id = pane.id, size = pane.size(), lines = linked(pane)](View& view, glm::dvec2 from, glm::dvec2 to) {
    const SlicePlane plane = pane_plane(view, id);
    const glm::dvec3 pivot = crosshair_on_plane(view);
    const glm::dvec3 normal = plane_normal(plane);
    const glm::dvec3 grabbed = plane.at(from, size) - pivot;
    const glm::dvec3 reached = plane.at(to, size) - pivot;
    const double angle = std::atan2(glm::dot(normal, glm::cross(grabbed, reached)), glm::dot(reached, grabbed));
    if (lines) return turn_crossing_lines(view, id, angle);
    turn_plane(view, normal, -angle);
  };
}

void begin_drags(const Pane& pane) {
  const PaneId id = pane.id;
  if (const auto button = pane.pan_button()) {
    const auto pan = [id](View& view, glm::dvec2 from, glm::dvec2 to) { pan_pane(view, id, to - from); };
    pane.begin_drag(*button, pan, ImGuiMouseCursor_ResizeAll);
  } else if (pane.pressed(ImGuiMouseButton_Right)) {
    // Labels have no window, so over them the drag goes to the image beneath.
    const auto index = windowed_layer(pane.ui.view().scene, pane.ui.workspace.selected_index());
    pane.begin_drag(ImGuiMouseButton_Right,
                    [index, unit = double(px(kContrastPixels))](View& view, glm::dvec2 from, glm::dvec2 to) {
                      ValueRange& window = view.scene.layers[index].window;
                      window = dragged_window(window, (to - from) / unit);
                    });
  } else if (!take_measuring_input(pane) && !take_region_input(pane) && pane.pressed(ImGuiMouseButton_Left)) {
    if (std::ranges::any_of(turn_handles(pane), [&](glm::dvec2 handle) { return over_handle(pane, handle); })) {
      return pane.begin_drag(ImGuiMouseButton_Left, turning(pane), ImGuiMouseCursor_Hand);
    }
    pane.begin_drag(ImGuiMouseButton_Left, [id, size = pane.size()](View& view, glm::dvec2, glm::dvec2 to) {
      place_crosshair(view, id, pane_plane(view, id).at(glm::clamp(to, glm::dvec2(0), size), size));
    });
  }
}

void turn_wheel(const Pane& pane) {
  if (pane.wheel() == 0) return;
  View& view = pane.ui.view();
  if (ImGui::GetIO().KeyCtrl) {
    zoom_panes(view, std::pow(kZoomPerNotch, pane.wheel()), pane_plane(view, pane.id).at(pane.pointer(), pane.size()));
  } else {
    step_pane(view, pane.id, pane.ui.wheel_notches());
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
      pane.hint_drag(
          {linked(pane) ? "Drag to turn the other two slices" : "Drag to turn the plane about the crosshair"});
    }
  }
}

void draw_slice_words(const Pane& pane, const SlicePlane& plane) {
  const View& view = pane.ui.view();
  const Arrangement& arrangement = pane.ui.workspace.arrangement;
  const std::string place = plane_caption(view.base(), plane);
  std::string detail = comparing(pane.ui) ? place : label_from_name(name_of(view.scene.sampler.filter));
  const Layer* shown = inspected_layer(view.scene, pane.ui.workspace.selected_index());
  if (const std::string channels = shown != nullptr ? channels_caption(*shown) : "";
      !channels.empty() && !comparing(pane.ui))
    detail += " · " + channels;
  if (view.slab.thickness > 0) detail += " · " + slab_caption(view.base().geometry, view.slab);
  pane.ui.texts[fmt::format("{}.caption", name_of(pane.id))] = place;
  pane.ui.texts[fmt::format("{}.detail", name_of(pane.id))] = detail;
  if (comparing(pane.ui) || arrangement.show_annotations) {
    draw_caption(pane.canvas, comparing(pane.ui) ? compare_title(pane) : place, detail);
  }
  if (!arrangement.show_annotations) return;
  draw_orientation(pane.canvas, view.base(), plane);
  draw_scale_bar(pane.canvas, view.base(), plane);
  const bool first = !is_side_slice(pane.id) || arrangement.layout == Layout::Single;
  if (arrangement.show_color_bar && first && !comparing(pane.ui)) draw_color_bars(pane.canvas, view.scene);
}

void note_constant_frame(const Pane& pane) {
  const Layer& layer = pane.ui.workspace.selected_layer();
  const ShownValues& shown = layer.data->shown_as(layer.channels);
  const Statistics& values = *shown.statistics;
  if (layer.volume.frames == 1 || shown.look.frame != layer.frame || values.estimated || values.min != values.max)
    return;
  if (pane.ui.view().scene.layers.size() == 1)
    pane.draw_message(fmt::format("This frame holds only {:g}.", values.min));
}

}  // namespace

void draw_slice_pane(const Pane& pane) {
  Ui& ui = pane.ui;
  const View& view = ui.view();
  if (!has_plane(view)) return pane.draw_message("xDelta and yDelta span no plane. Press R to reset them.");
  turn_wheel(pane);
  begin_drags(pane);

  const SlicePlane plane = pane_plane(view, pane.id);
  pane.draw_picture(pane_request(view, pane.id, pane.size(), pane.canvas.scale));
  if (pane.hovered || pane.dragged()) ui.pointed_at = plane.at(pane.pointer(), pane.size());

  if (ui.workspace.arrangement.show_crosshair) draw_crosshair(pane.canvas, crosshair_of(pane));
  draw_turn_handles(pane);
  draw_measurements(pane.canvas, view, plane);
  draw_region_handles(pane);
  draw_measuring(pane);
  draw_slice_words(pane, plane);
  note_constant_frame(pane);
}

}  // namespace voxloupe
