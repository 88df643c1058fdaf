#include "viewer/ui/measure_actions.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {

bool shows_labels(const Ui& ui) { return !with_image(ui); }

void draw_labels_panel(Ui& ui) {
  if (button(ui, "labels.table", "Table of labels",
             {"Each label's name, volume and values, below the panes", "Shift+T"}, shared_width(2)))
    toggle_label_table(ui);
  ImGui::SameLine();
  if (button(ui, "labels.colors", "Colour table…", {"Open names and colours of 3D Slicer, FreeSurfer or ITK-SNAP"}))
    ask_for_color_table(ui);
  if (counted_layer(ui.view(), ui.workspace.selected_index()).style != LayerStyle::Image) return;
  checkbox(ui, "labels.mask", "Mask the scan in 3D", ui.workspace.selected_layer().masks_in_3d,
           {"Draw the scan only within the labels that are shown, in place of them", "",
            "The scan keeps its curve, so soft tissue needs a preset that shows it."});
}

}  // namespace voxloupe
