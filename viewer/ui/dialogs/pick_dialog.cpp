#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_browser.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

class PickDialog final : public Dialog {
 public:
  PickDialog(Ui& ui, PickRequest request)
      : request_(std::move(request)),
        browser_(ui, {.lists = [this](const std::string& name) { return lists(name); }}) {}

  std::string title() const override { return request_.title; }
  double width() const override { return 780; }

  bool draw(Ui& ui) override {
    std::optional<FileRequest> file = browser_.draw(ui);
    const std::optional<bool> answer = accept_or_cancel(ui, "Open", request_.tip, browser_.has_name());
    if (answer == false) return false;
    if (answer == true) file = browser_.submit();
    if (file) request_.open(ui, file->path);
    return !file;
  }

 private:
  bool lists(const std::string& name) const {
    return std::ranges::any_of(request_.endings, [&](const std::string& end) { return name_ends_with(name, end); });
  }

  PickRequest request_;
  FileBrowser browser_;
};

}  // namespace

std::unique_ptr<Dialog> make_pick_dialog(Ui& ui, PickRequest request) {
  return std::make_unique<PickDialog>(ui, std::move(request));
}

std::unique_ptr<Dialog> make_sky_dialog(Ui& ui) {
  const auto open = [](Ui& later, const std::filesystem::path& path) { later.controller.open_sky(path); };
  return make_pick_dialog(ui, {"Open a sky", "Light the volume with this panorama", {".hdr"}, open});
}

}  // namespace voxloupe
