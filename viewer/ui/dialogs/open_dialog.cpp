#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_browser.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/dialogs/leave_dialogs.hpp"

namespace voxloupe {
namespace {

bool can_be_opened(const std::string& name) { return has_volume_ending(name) || name_ends_with(name, ".json"); }

class OpenDialog final : public Dialog {
 public:
  OpenDialog(Ui& ui, bool as_overlay)
      : browser_(ui, {.lists = can_be_opened, .for_opening = true}), as_overlay_(as_overlay) {}

  std::string title() const override { return as_overlay_ ? "Open as overlay" : "Open"; }
  double width() const override { return 780; }

  bool draw(Ui& ui) override {
    std::optional<FileRequest> file = browser_.draw(ui);
    const bool offers_overlay = !as_overlay_ && !ui.view().empty();
    if (offers_overlay) {
      checkbox(ui, "files.overlay", "As overlay", over_, {"Lay it over what is open, aligned in the world"});
      ImGui::SameLine();
    }
    align_buttons(3, px(110));
    if (button(ui, "dialog.cancel", "Cancel", {"Keep what is open", "Esc"}, px(110))) return false;
    ImGui::SameLine();
    if (button(ui, "files.open_folder", "Open folder",
               {"Read the chosen folder, or else this one, as a volume: a store, DICOM, or numbered slices"},
               px(110))) {
      std::error_code no;
      const std::filesystem::path path = browser_.path();
      file = {std::filesystem::is_directory(path, no) ? path : path.parent_path()};
    }
    ImGui::SameLine();
    if (main_button(ui, "dialog.accept", "Open", "Open the file, or go into the folder", px(110),
                    browser_.has_name())) {
      file = browser_.submit();
    }
    return !file || !open(ui, *file);
  }

 private:
  bool open(Ui& ui, const FileRequest& file) {
    std::error_code cause;
    if (file.path.is_absolute() && !std::filesystem::exists(std::filesystem::status(file.path, cause))) {
      browser_.show_error(fmt::format("{}: {}", file.path.string(), cause.message()));
      return false;
    }
    if (file.path.is_absolute()) ui.workspace.last_folder = file.path.parent_path();
    open_files(ui, {file}, as_overlay_ || over_, !browser_.has_typed(file.path));
    return true;
  }

  FileBrowser browser_;
  bool as_overlay_;
  bool over_ = false;
};

}  // namespace

std::unique_ptr<Dialog> make_open_dialog(Ui& ui, bool as_overlay) {
  return std::make_unique<OpenDialog>(ui, as_overlay);
}

}  // namespace voxloupe
