#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/dialogs/layer_dialog.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {

void draw_crop_panel(Ui& ui) {
  ui.cropping = true;
  RenderStyle& style = ui.view().style;
  const glm::dvec3 dims = ui.view().base().layout.dims;
  const NumberStyle number{std::max({dims.x, dims.y, dims.z}) / 300, 4};
  glm::dvec3 low = style.crop_low * dims;
  glm::dvec3 high = style.crop_high * dims;
  row("From");
  if (vector_field(ui, "crop.low", low, number, {"Where 3D begins, in the first layer's voxels"})) {
    style.crop_low = glm::clamp(low, glm::dvec3(0), glm::max(high - 1.0, 0.0)) / dims;
  }
  row("To");
  if (vector_field(ui, "crop.high", high, number, {"Where 3D ends, in the first layer's voxels"})) {
    style.crop_high = glm::clamp(high, glm::min(style.crop_low * dims + 1.0, dims), dims) / dims;
  }
  row("");
  ImGui::BeginDisabled(!has_plane(ui.view()));
  const Tip tip{"Crop to a cube as wide as the slice shows. Zoom the slice in first.", "Shift+C"};
  if (button(ui, "crop.slice", "To the slice", tip, shared_width(2))) crop_to_slice(ui.view());
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!style.cropped());
  if (button(ui, "crop.reset", "Show all", {"Take the crop box away", "Shift+A"})) uncrop(ui.view());
  ImGui::EndDisabled();
  row("");
  if (button(ui, "field.crop", "As a new layer…",
             {"Copy the voxels in the box, with their type and their places in the world"}))
    ui.dialog = make_operation_dialog(ui.workspace, Crop{});
}

}  // namespace voxloupe
