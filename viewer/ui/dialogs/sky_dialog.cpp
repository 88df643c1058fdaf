#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_browser.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

class SkyDialog final : public Dialog {
 public:
  explicit SkyDialog(Ui& ui)
      : browser_(ui, {.lists = [](const std::string& name) { return name_ends_with(name, ".hdr"); }}) {}

  std::string title() const override { return "Open a sky"; }
  double width() const override { return 780; }

  bool draw(Ui& ui) override {
    std::optional<FileRequest> file = browser_.draw(ui);
    align_buttons(2, px(110));
    if (button(ui, "dialog.cancel", "Cancel", {"Keep the sky", "Esc"}, px(110))) return false;
    ImGui::SameLine();
    if (main_button(ui, "dialog.accept", "Open", "Light the volume with this panorama", px(110), browser_.has_name()))
      file = browser_.submit();
    if (file) ui.controller.open_sky(file->path);
    return !file;
  }

 private:
  FileBrowser browser_;
};

}  // namespace

std::unique_ptr<Dialog> make_sky_dialog(Ui& ui) { return std::make_unique<SkyDialog>(ui); }

}  // namespace voxloupe
