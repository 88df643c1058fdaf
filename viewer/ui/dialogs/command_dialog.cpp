#include "core/support/failure.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/ui/pane_choice.hpp"

namespace voxloupe {
namespace {

class CommandDialog final : public Dialog {
 public:
  explicit CommandDialog(const Ui& ui) : pane_(ui.hovered_pane.value_or(PaneId::Slice)) {}

  std::string title() const override { return "Copy as command"; }
  double width() const override { return 680; }

  bool draw(Ui& ui) override {
    const glm::ivec2 size = choose_pane(ui, pane_);
    const auto now = std::tuple(pane_, size, ui.view());
    if (std::exchange(made_for_, now) != now) make_command(ui, size);
    begin_list("command", {0, std::min(px(170), ImGui::GetIO().DisplaySize.y - px(200))});
    ImGui::SetCursorPos({px(10), px(8)});
    text_lines(text_, usable_ ? color::kText : color::kError, true);
    ImGui::EndChild();
    ui.texts["command"] = text_;
    wrapped_text("It draws this pane's picture without the annotations, and needs no display.");
    const std::optional<bool> answer = accept_or_cancel(ui, "Copy", "Put it on the clipboard", usable_);
    if (answer == true) {
      ImGui::SetClipboardText(text_.c_str());
      ui.confirm("The command is on the clipboard");
    }
    return !answer;
  }

 private:
  /// A wipe has two pictures, and gets a line for each.
  void make_command(const Ui& ui, glm::ivec2 size) {
    text_.clear();
    try {
      const std::vector<PicturePart> parts = pane_parts(ui.workspace, pane_, size, ui_scale());
      for (const PicturePart& part : parts) {
        const std::string_view name = parts.size() == 1 ? name_of(pane_) : text_.empty() ? "left" : "right";
        if (!text_.empty()) text_ += "\n";
        text_ += ui.controller.command_for(part.request, fmt::format("{}.png", name));
      }
      usable_ = true;
    } catch (const std::exception& error) {
      text_ = sentence_of(error);
      usable_ = false;
    }
  }

  PaneId pane_;
  std::tuple<PaneId, glm::ivec2, View> made_for_{};
  std::string text_;
  bool usable_ = false;
};

}  // namespace

std::unique_ptr<Dialog> make_command_dialog(const Ui& ui) { return std::make_unique<CommandDialog>(ui); }

}  // namespace voxloupe
