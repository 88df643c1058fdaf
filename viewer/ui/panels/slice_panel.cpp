#include "viewer/state/captions.hpp"
#include "viewer/state/measuring.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/plot_scale.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

void draw_alignment(Ui& ui) {
  View& view = ui.view();
  const bool oriented = view.base().geometry.oriented;
  const Choice axes[] = {{oriented ? "Sagittal" : "X", {"Slice across x, through the crosshair", "X"}},
                         {oriented ? "Coronal" : "Y", {"Slice across y, through the crosshair", "Y"}},
                         {oriented ? "Axial" : "Z", {"Slice across z, through the crosshair", "Z"}}};
  row("Align");
  const int current = has_plane(view) ? aligned_axis(view.base(), world_plane(view)).value_or(-1) : -1;
  if (const auto picked = segmented(ui, "align", axes, current)) align_plane(view, *picked);
}

void draw_slab(Ui& ui) {
  Slab& slab = ui.view().slab;
  const Volume& volume = ui.view().base();
  const std::string unit = length_unit(volume.geometry);
  row("Slab");
  if (number_field(ui, "slab.thickness", slab.thickness, {volume.geometry.smallest_spacing() / 4, 4, shared_width(3)},
                   {fmt::format("The slices' thickness in {}; 0 for thin slices", unit)})) {
    slab.thickness = std::clamp(slab.thickness, 0.0, 2 * box_diagonal(volume));
  }
  const Choice modes[] = {{"Max", {"The largest value through the slab: a MIP"}},
                          {"Min", {"The least value through the slab"}},
                          {"Mean", {"The mean through the slab"}}};
  ImGui::SameLine();
  const int current = slab.thickness > 0 ? int(slab.mode) : -1;
  if (const auto picked = segmented(ui, "slab", modes, current)) {
    slab.mode = SlabMode(*picked);
    // A mode alone would show nothing, and the lit one is the way back to thin slices.
    if (current < 0) slab.thickness = axis_ticks({0, 20 * volume.geometry.smallest_spacing()}, 3).at(1);
    if (current == *picked) slab.thickness = 0;
  }
}

}  // namespace

void draw_slice_panel(Ui& ui) {
  draw_alignment(ui);

  SlicePlane& plane = ui.view().plane;
  const SlicePlane before = plane;
  const double longest = std::max(glm::length(plane.x_delta), glm::length(plane.y_delta));
  const double pixel = longest > 0 ? longest : 0.01;
  row("center");
  vector_field(ui, "center", plane.center, {pixel, 5},
               {"The point in the middle of the picture. Drag, or click and type."});
  row("xDelta");
  vector_field(ui, "x_delta", plane.x_delta, {pixel / 200, 4},
               {"The step from a pixel to the one on its right. Drag, or click and type."});
  row("yDelta");
  vector_field(ui, "y_delta", plane.y_delta, {pixel / 200, 4},
               {"The step from a pixel to the one below. Drag, or click and type."});

  if (plane.x_delta != before.x_delta || plane.y_delta != before.y_delta) ui.view().turned_from.reset();
  if (!spans_a_plane(plane)) {
    const bool zero = plane.x_delta == glm::dvec3(0) || plane.y_delta == glm::dvec3(0);
    const char* problem =
        zero ? "A delta is zero, so there is no plane." : "The deltas are parallel, so there is no plane.";
    remark(icon::kWarning, color::kError, ui.texts["plane.problem"] = problem);
  }
  draw_slab(ui);
}

}  // namespace voxloupe
