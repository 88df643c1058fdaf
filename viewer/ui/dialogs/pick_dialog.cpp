#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_browser.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

class PickDialog final : public Dialog {
 public:
  PickDialog(Ui& ui, PickRequest request)
      : request_(std::move(request)),
        browser_(ui, {.lists = [this](const std::string& name) { return ends_with_any(name, request_.endings); }}) {}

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
  PickRequest request_;
  FileBrowser browser_;
};

}  // namespace

std::unique_ptr<Dialog> make_pick_dialog(Ui& ui, PickRequest request) {
  return std::make_unique<PickDialog>(ui, std::move(request));
}

}  // namespace voxloupe
