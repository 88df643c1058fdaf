#include <glm/packing.hpp>

#include "viewer/script/calls/calls.hpp"
#include "viewer/script/notebook_input.hpp"
#include "viewer/state/box_geometry.hpp"
#include "viewer/state/box_handles.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/render_modes.hpp"
#include "viewer/state/time_edits.hpp"

namespace voxloupe::script {
namespace {

// The window's colours for the box, the crop box and the plane, with red in the lowest byte.
constexpr std::uint32_t kBoxColor = 0x4da89e9a;
constexpr std::uint32_t kCropColor = 0x99eae7e6;
constexpr std::uint32_t kPlaneColor = 0xd94bb8f2;

const char* pane_name(bool in_3d) { return in_3d ? "3d" : "slice"; }

std::list<NotebookPane>& panes_of(const Call& call) { return call.session.notebook_views[call.argument("view")]; }

/// The frame over the view's background, with the lines that pass behind what is solid.
void compose(const NotebookPane::Frame& frame, bool in_3d, double scale, std::span<std::uint32_t> pixels) {
  const Painter::Frame& picture = frame.picture;
  const View& view = frame.view;
  std::ranges::fill(pixels, glm::packUnorm4x8(view.scene.background));
  lay_over(picture.pixels, pixels);
  if (!in_3d) return;
  Strokes strokes(view, picture.size);
  const auto add_edges = [&](const std::vector<Edge>& edges, double width, std::uint32_t color) {
    for (const Edge& edge : edges)
      strokes.add(edge.from, edge.to, std::max(width * scale * picture.size.y / view.volume_size.y, 0.7), color);
  };
  add_edges(box_edges(view, picture.size), 1, kBoxColor);
  add_edges(crop_edges(view, picture.size), 1, kCropColor);
  add_edges(plane_outline(view, picture.size), 1.4, kPlaneColor);
  paint(strokes, {picture.pixels, picture.depths}, picture.size, 0, picture.size.x, pixels);
}

/// What the page draws over a 3D picture, in the pane's pixels.
Json marks_in_3d(const View& view) {
  Json handles = Json::array();
  for (const PlaneHandle& handle : plane_handles(view, view.volume_size)) {
    handles.push_back({{"push", handle.kind == PlaneHandle::Kind::Push},
                       {"at", {handle.position.x, handle.position.y}},
                       {"motion", {handle.motion.x, handle.motion.y}}});
  }
  const CameraFrame camera = place_camera(view.camera, view.base());
  Json axes = Json::array();
  for (int axis = 0; axis < 3; ++axis) axes.push_back({camera.right[axis], -camera.up[axis], camera.forward[axis]});
  return {{"title", modes_caption(view)}, {"handles", handles}, {"axes", axes}};
}

Json marks_in_slice(const View& view) {
  if (!has_plane(view)) return Json::object();
  const SlicePlane plane = world_plane(view);
  const ScaleBar bar = scale_bar(view.base().geometry, plane, view.slice_size.x / 4.0);
  Json marks{{"title", plane_caption(view.base(), plane)}, {"bar", {bar.pixels, bar.label}}};
  if (view.base().geometry.oriented)
    marks["letters"] = {anatomical_letters(-plane.x_delta), anatomical_letters(-plane.y_delta)};
  return marks;
}

/// What the page's buttons and sliders show.
Json controls_of(const View& view) {
  Json controls{{"oriented", view.base().geometry.oriented},
                {"mode", name_of(picture_mode(view.style))},
                {"show_plane", view.style.show_plane},
                {"cut_at_plane", view.style.cut_at_plane},
                {"frame", current_frame(view)},
                {"frames", frame_count(view)}};
  if (!has_plane(view)) return controls;
  const auto [before, after] = steps_to_ends(view);
  controls.update({{"axis", aligned_axis(view.base(), world_plane(view)).value_or(-1)},
                   {"index", before},
                   {"count", before + 1 + after}});
  return controls;
}

void give_frame(Call& call, NotebookPane::Frame frame, const NotebookPane& pane) {
  const View& view = frame.view;
  const glm::ivec2 size = pane.in_3d ? view.volume_size : view.slice_size;
  call.result = {{"pane", pane_name(pane.in_3d)},
                 {"size", {size.x, size.y}},
                 {"note", frame.caption},
                 {"finished", pane.is_finished()}};
  if (!view.empty()) {
    call.result["marks"] = (pane.in_3d ? marks_in_3d : marks_in_slice)(view);
    call.result["controls"] = controls_of(call.session.view().empty() ? view : call.session.view());
  }
  if (frame.picture.size.x == 0) return;
  call.later(Priority::Answer,
             [frame = std::move(frame), in_3d = pane.in_3d, scale = pane.scale](const Call::Context& work) {
               compose(frame, in_3d, scale, work.array.allocate_picture(frame.picture.size));
               return Call::Step();
             });
}

void give_readout(Call& call, const View& view, glm::dvec3 world) {
  call.later(Priority::Answer, [readout = read_out(view, world)](const Call::Context&) {
    std::string text = readout.voxel.empty() ? "" : fmt::format("Voxel {}", readout.voxel);
    for (const LayerVoxel& voxel : readout.voxels)
      text += fmt::format("{}{}: {}", text.empty() ? "" : " · ", voxel.layer.volume.name, value_text(voxel));
    return Call::giving(text);
  });
}

}  // namespace

/// Says which panes a notebook's view has, and their sizes. Each is then drawn afresh. With none, the view is dropped.
void set_panes(Call& call) {
  std::list<NotebookPane>& panes = panes_of(call);
  for (const bool in_3d : {false, true}) {
    auto pane = std::ranges::find(panes, in_3d, &NotebookPane::in_3d);
    if (call.argument(pane_name(in_3d)).is_null()) {
      if (pane != panes.end()) panes.erase(pane);
      continue;
    }
    if (pane == panes.end()) pane = panes.emplace(panes.end(), call.session.controller, in_3d);
    call.read([&](Record& record) {
      record.vector(pane_name(in_3d), pane->size, {1, 4096});
      record.number("scale", pane->scale, {0.25, 8});
    });
    pane->redraw();
  }
  if (panes.empty()) call.session.notebook_views.erase(call.argument("view"));
}

/// Waits until a pane has a new frame. There is no result once the view has been dropped.
void next_frame(Call& call) {
  if (!call.session.notebook_views.contains(call.argument("view"))) return;
  std::list<NotebookPane>& panes = panes_of(call);
  for (auto pane = panes.begin(); pane != panes.end(); ++pane) {
    std::optional<NotebookPane::Frame> frame = pane->advance();
    if (!frame) continue;
    panes.splice(panes.end(), panes, pane);  // so that they take turns
    return give_frame(call, std::move(*frame), *pane);
  }
  call.again(next_frame);
}

/// Applies the page's events. The result is the readout, where the last of them left the pointer over the slice.
void take_input(Call& call) {
  if (call.session.view().empty() || !call.session.notebook_views.contains(call.argument("view"))) return;
  std::list<NotebookPane>& panes = panes_of(call);
  std::optional<glm::dvec3> pointed;
  for (const Json& event : call.argument("events")) {
    const auto pane = std::ranges::find(panes, event.value("pane", "") == pane_name(true), &NotebookPane::in_3d);
    pointed = apply_input(call.session.controller, pane == panes.end() ? panes.front() : *pane, event);
  }
  if (pointed) give_readout(call, call.view(), *pointed);
}

}  // namespace voxloupe::script
