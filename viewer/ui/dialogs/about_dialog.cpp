#include "viewer/ui/dialogs/dialog_widgets.hpp"

namespace voxloupe {
namespace {

class AboutDialog final : public Dialog {
 public:
  std::string title() const override { return "voxloupe " VOXLOUPE_VERSION; }

  bool draw(Ui& ui) override {
    const RenderStatus& status = ui.services.render_status();
    dialog_row("Device", status.device);
    dialog_row("Display", ui.services.opengl());
    dialog_row("Frames", status.path);
    if (!status.reason.empty()) dialog_row("Reason", status.reason);
    ImGui::Spacing();
    wrapped_text("MIT licence. Set in Inter, with icons from Font Awesome, both under the SIL Open Font License.");
    return true;
  }
};

}  // namespace

std::unique_ptr<Dialog> make_about_dialog() { return std::make_unique<AboutDialog>(); }

}  // namespace voxloupe
