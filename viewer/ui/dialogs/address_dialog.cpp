#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

class AddressDialog final : public Dialog {
 public:
  AddressDialog(std::vector<std::filesystem::path> addresses, std::function<void()> open)
      : addresses_(std::move(addresses)), open_(std::move(open)) {}

  std::string title() const override { return "Fetch from the network?"; }
  double width() const override { return 600; }

  bool draw(Ui& ui) override {
    wrapped_text(fmt::format("Opening this would fetch data from {}. Nothing has been fetched so far.",
                             addresses_.size() == 1 ? "this address" : fmt::format("{} addresses", addresses_.size())));
    begin_list("addresses", {0, std::min(px(120), ImGui::GetIO().DisplaySize.y - px(190))});
    for (std::size_t i = 0; i < addresses_.size(); ++i) {
      ImGui::SetCursorPos({px(8), ImGui::GetCursorPosY() + px(4)});
      wrapped_text(ui.texts[fmt::format("address.{}", i)] = addresses_[i].string());
    }
    ImGui::EndChild();
    ImGui::Spacing();
    const std::optional<bool> answer = accept_or_cancel(ui, "Fetch", "Open it, and read from there as it needs to");
    if (answer == true) open_();
    return !answer;
  }

 private:
  std::vector<std::filesystem::path> addresses_;
  std::function<void()> open_;
};

}  // namespace

std::unique_ptr<Dialog> make_address_dialog(std::vector<std::filesystem::path> addresses, std::function<void()> open) {
  return std::make_unique<AddressDialog>(std::move(addresses), std::move(open));
}

}  // namespace voxloupe
