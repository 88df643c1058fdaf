#include "viewer/ui/panels/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

/// Returns whether the layer is to be removed.
bool draw_layer_row(Ui& ui, std::size_t index) {
  View& view = ui.view();
  Layer& layer = view.scene.layers[index];
  const std::string id = fmt::format("layer.{}", index);
  const bool several = view.scene.layers.size() > 1;
  const Rect area{from_imgui(ImGui::GetCursorScreenPos()), {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (index == ui.workspace.selected_index()) {
    list.AddRectFilled(to_imgui(area.origin), to_imgui(area.end()), several ? color::kHovered : color::kField, px(5));
  }

  const bool full = !layer.visible && visible_layer_count(view) >= kMaxLayers;
  ImGui::BeginDisabled(full);
  const Tip tip{full ? fmt::format("At most {} layers show at once", kMaxLayers) : "Show or hide this layer"};
  layer.visible ^= icon_button(ui, id + ".visible", layer.visible ? icon::kVisible : icon::kHidden, tip,
                               layer.visible ? color::kAccent : color::kDim);
  ImGui::EndDisabled();

  ImGui::SameLine(0, px(2));
  const float width = ImGui::GetContentRegionAvail().x - float(area.size.y) * (several ? 2.0F : 1.0F);
  list.AddText(to_imgui(from_imgui(ImGui::GetCursorScreenPos()) + glm::dvec2(0, ImGui::GetStyle().FramePadding.y)),
               layer.visible ? color::kText : color::kDim, elided(layer.volume.name, width).c_str());
  if (ImGui::InvisibleButton(id.c_str(), {width, float(area.size.y)})) ui.workspace.selected = index;
  describe(ui, id,
           {view.details[index]->file.path.string() + "\nDrop a file on this panel to lay it over the others."});

  ImGui::SameLine(0, 0);
  if (icon_button(ui, id + ".details", icon::kInfo, {"What the file holds, and what was assumed in reading it"})) {
    ui.dialog = make_details_dialog(layer.volume, view.details[index]);
  }
  if (!several) return false;
  ImGui::SameLine(0, 0);
  return icon_button(ui, id + ".remove", icon::kClose, {"Remove this layer"});
}

std::string summary(const Volume& volume) {
  const glm::ivec3 dims = volume.layout.dims;
  std::string words = fmt::format("{} × {} × {}, {}", dims.x, dims.y, dims.z, name_of(volume.layout.type));
  if (volume.layout.channels > 1) words += fmt::format(", {} channels", volume.layout.channels);
  if (volume.frames > 1) words += fmt::format(", {} frames", volume.frames);
  return words;
}

}  // namespace

void draw_layers_panel(Ui& ui) {
  View& view = ui.view();
  std::optional<std::size_t> removed;
  for (std::size_t index = 0; index < view.scene.layers.size(); ++index) {
    if (draw_layer_row(ui, index)) removed = index;
  }
  if (removed) remove_layer(view, *removed);

  Layer& layer = ui.workspace.selected_layer();
  wrapped_text(summary(layer.volume));
  for (const Note& note : view.details[ui.workspace.selected_index()]->notes) {
    if (note.warning) remark(icon::kWarning, color::kAccent, note.text);
  }
  if (view.scene.layers.size() > 1 || layer.opacity < 1) {
    row("Opacity");
    double percent = 100.0 * layer.opacity;
    if (slider(ui, "opacity", percent, {0, 100}, "%.0f%%", {"How much this layer covers those before it"})) {
      layer.opacity = float(percent / 100);
    }
  }
}

}  // namespace voxloupe
