#include "viewer/ui/dialogs/layer_dialog.hpp"

namespace voxloupe {
namespace {

class LevelSetDialog final : public LayerDialog {
 public:
  explicit LevelSetDialog(double level)
      : LayerDialog("Measure a level set", "The area of the surface at a level, and the volume below that level.",
                    "Measure"),
        level_(level) {}

 private:
  std::string draw_fields(Ui& ui) override {
    draw_level_field(ui, level_);
    return "";
  }
  void start(Ui& ui) override { ui.controller.measure(ui.workspace.selected_layer().id, level_); }

  double level_;
};

}  // namespace

std::unique_ptr<Dialog> make_level_set_dialog(double level) { return std::make_unique<LevelSetDialog>(level); }

}  // namespace voxloupe
