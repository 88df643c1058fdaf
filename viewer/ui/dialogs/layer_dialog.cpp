#include "viewer/ui/dialogs/layer_dialog.hpp"

#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/number_fields.hpp"

namespace voxloupe {

bool LayerDialog::draw(Ui& ui) {
  if (ui.view().empty()) return false;
  wrapped_text(words_);
  ImGui::Dummy({0, px(2)});
  row("Layer");
  text(elided(layer(ui).volume.name, ImGui::GetContentRegionAvail().x));
  const std::string problem = draw_fields(ui);
  if (!problem.empty()) remark(icon::kWarning, color::kError, ui.texts["dialog.problem"] = problem);
  ImGui::Dummy({0, px(4)});
  const std::optional<bool> accepted = accept_or_cancel(ui, verb_, "Start, in the background", problem.empty());
  if (accepted.value_or(false)) start(ui);
  return !accepted;
}

void LayerDialog::draw_level_field(Ui& ui, double& level) const {
  row("Level");
  number_field(ui, "operation.level", level, {drag_speed(layer(ui).window), 6}, {"Drag, or click and type"});
}

}  // namespace voxloupe
