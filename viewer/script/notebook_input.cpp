#include "viewer/script/notebook_input.hpp"

#include "viewer/state/box_handles.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/pointer_speeds.hpp"
#include "viewer/state/render_modes.hpp"
#include "viewer/state/sampler_edits.hpp"
#include "viewer/state/time_edits.hpp"

namespace voxloupe::script {
namespace {

enum class InputKind { Press, Move, Release, Wheel, Axis, Index, Frame, Mode, ShowPlane, Cut, Reset };
constexpr auto names_of(InputKind) {
  return std::array{"press", "move", "release",    "wheel",        "axis", "index",
                    "frame", "mode", "show_plane", "cut_at_plane", "reset"};
}

struct Input {
  InputKind kind{};
  glm::dvec2 at{0};  // the pointer, in the pane's pixels
  glm::dvec2 by{0};  // its motion since the last event
  int button = 0;    // left, middle or right
  bool shift = false;
  bool ctrl = false;
  double amount = 0;  // notches of the wheel, or a control's value
};

Input read_input(const Json& event) {
  Input input;
  read_members(event, [&](Record& record) {
    record.choice("kind", input.kind);
    record.vector("at", input.at, {-1e6, 1e6});
    record.vector("by", input.by, {-1e6, 1e6});
    record.number("button", input.button, {0, 4});
    record.flag("shift", input.shift);
    record.flag("ctrl", input.ctrl);
    record.number("amount", input.amount, {-1e9, 1e9});
  });
  return input;
}

NotebookPane::Drag drag_in_3d(const NotebookPane& pane, const Input& press) {
  if (press.button != 0 || press.shift) return pan_camera;
  if (const auto handle = handle_at(pane.framed(), pane.size, press.at, kPlaneHandleReach * pane.scale)) {
    return [held = *handle](View& view, glm::dvec2 by) {
      if (has_plane(view)) drag_handle(view, held, by);
    };
  }
  return [speed = kDegreesPerPixel / pane.scale](View& view, glm::dvec2 by) { orbit_camera(view, by * speed); };
}

NotebookPane::Drag drag_in_slice(const NotebookPane& pane, const Input& press, std::size_t selected) {
  if (press.button != 2) return pan_plane;
  return [selected, unit = kContrastPixels * pane.scale](View& view, glm::dvec2 by) {
    std::vector<Layer>& layers = view.scene.layers;
    ValueRange& window = layers[windowed_layer(view.scene, std::min(selected, layers.size() - 1))].window;
    window = dragged_window(window, by / unit);
  };
}

/// The wheel zooms in 3D and steps in the slice, and the other way round with Ctrl.
void turn_wheel(View& view, const NotebookPane& pane, const Input& input) {
  if (pane.in_3d && !input.ctrl) return zoom_camera(view, std::pow(kDollyPerNotch, input.amount));
  if (!has_plane(view)) return;
  if (pane.in_3d || !input.ctrl) return step_plane(view, int(input.amount));
  zoom_plane(view, std::pow(kZoomPerNotch, input.amount), world_plane(view).at(input.at, pane.size));
}

void use_control(View& view, const Input& input) {
  const auto number = int(input.amount);
  if (input.kind == InputKind::Axis) align_plane(view, std::clamp(number, 0, 2));
  if (input.kind == InputKind::Index && has_plane(view)) step_plane(view, number - steps_to_ends(view).first);
  if (input.kind == InputKind::Frame) set_frame(view, number);
  if (input.kind == InputKind::Mode) choose_mode(view, PictureMode(std::clamp(number, 0, 2)));
  if (input.kind == InputKind::ShowPlane) view.style.show_plane = number != 0;
  if (input.kind == InputKind::Cut) view.style.cut_at_plane = number != 0;
  if (input.kind != InputKind::Reset) return;
  reset_plane(view);
  reset_camera(view);
}

}  // namespace

std::optional<glm::dvec3> apply_input(Controller& controller, NotebookPane& pane, const Json& event) {
  const Input input = read_input(event);
  Workspace& workspace = controller.workspace();
  if (input.kind == InputKind::Press) {
    pane.drag = pane.in_3d ? drag_in_3d(pane, input) : drag_in_slice(pane, input, workspace.selected);
  } else if (input.kind == InputKind::Release) {
    pane.drag = nullptr;
  } else if (input.kind == InputKind::Move) {
    if (pane.drag) pane.edit([&](View& view) { pane.drag(view, input.by); });
  } else if (input.kind == InputKind::Wheel) {
    pane.edit([&](View& view) { turn_wheel(view, pane, input); });
  } else {
    use_control(workspace.view, input);
  }
  const bool comes_in_runs =
      input.kind == InputKind::Wheel || input.kind == InputKind::Index || input.kind == InputKind::Frame;
  controller.commit({.pressed = input.kind == InputKind::Press,
                     .held = bool(pane.drag),
                     .run = comes_in_runs ? std::string(name_of(input.kind)) : "",
                     .time = std::chrono::duration<double>(Clock::now().time_since_epoch()).count()});
  if (pane.in_3d || !event.contains("at") || !has_plane(workspace.view)) return std::nullopt;
  return world_plane(pane.framed()).at(input.at, pane.size);
}

}  // namespace voxloupe::script
