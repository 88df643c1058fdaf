#include "viewer/ui/dialogs/leave_dialogs.hpp"

#include "viewer/state/folder.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/progress_bar.hpp"

namespace voxloupe {
namespace {

using Continuation = std::function<void(Ui&)>;

constexpr std::size_t kMostListedLosses = 6;

bool is_writing(Ui& ui, bool with_exports) {
  const TaskList& tasks = ui.controller.tasks();
  return tasks.has({TaskList::Kind::Save}) || (with_exports && tasks.has({TaskList::Kind::Export}));
}

/// Goes on when the writing has ended, unless it has failed. Then the view stays, and a message says why.
class WritingDialog final : public Dialog {
 public:
  WritingDialog(const Ui& ui, bool with_exports, Continuation then)
      : with_exports_(with_exports), failed_before_(ui.controller.failed_writes()), then_(std::move(then)) {}

  std::string title() const override { return "Still writing"; }
  double width() const override { return 440; }

  bool draw(Ui& ui) override {
    if (ui.controller.failed_writes() != failed_before_) return false;
    wrapped_text("This goes on by itself once the files are written.");
    for (const TaskList::Status& task : ui.controller.tasks().shown()) {
      if (task.kind != TaskList::Kind::Save && task.kind != TaskList::Kind::Export) continue;
      text(elided(task.title, ImGui::GetContentRegionAvail().x));
      progress_bar(task.fraction);
    }
    ImGui::Spacing();
    align_buttons(2, px(120));
    if (button(ui, "dialog.cancel", "Stay here", {"Keep the view open, and go on writing", "Esc"}, px(120)))
      return false;
    ImGui::SameLine();
    if (button(ui, "writing.stop", "Stop writing", {"Go on now. Unfinished files are not written."}, px(120))) {
      ui.controller.tasks().cancel({TaskList::Kind::Save});
      if (with_exports_) ui.controller.tasks().cancel({TaskList::Kind::Export});
    }
    if (is_writing(ui, with_exports_)) return true;
    then_(ui);
    return false;
  }

 private:
  bool with_exports_;
  int failed_before_;
  Continuation then_;
};

void after_writing(Ui& ui, bool with_exports, const Continuation& then) {
  if (!is_writing(ui, with_exports)) return then(ui);
  ui.dialog = std::make_unique<WritingDialog>(ui, with_exports, then);
}

class UnsavedDialog final : public Dialog {
 public:
  UnsavedDialog(const char* leaving, std::vector<std::string> losses, Continuation then)
      : leaving_(leaving), losses_(std::move(losses)), then_(std::move(then)) {}

  std::string title() const override { return "Save the view first?"; }
  double width() const override { return 460; }

  bool draw(Ui& ui) override {
    wrapped_text(fmt::format("{} would lose what no file holds:", leaving_));
    std::string& all = ui.texts["unsaved"];
    for (std::size_t i = 0; i < losses_.size(); ++i) {
      const bool is_rest = i == kMostListedLosses;
      const std::string words = is_rest ? fmt::format("And {} more", losses_.size() - i) : losses_[i];
      remark(icon::kWarning, color::kAccent, words);
      all += (i > 0 ? "; " : "") + words;
      if (is_rest) break;
    }
    ImGui::Spacing();
    align_buttons(3, px(110));
    if (button(ui, "unsaved.discard", "Don't save", {"Go on without it", "D"}, px(110)) || ui.take_key("D")) {
      then_(ui);
      return false;
    }
    ImGui::SameLine();
    if (button(ui, "dialog.cancel", "Cancel", {"Keep the view open", "Esc"}, px(110))) return false;
    ImGui::SameLine();
    if (!main_button(ui, "dialog.accept", "Save view", "Save the view with all of it, and go on", px(110))) return true;
    ui.attempt([&] { save_view(ui, false, then_); });
    return false;
  }

 private:
  const char* leaving_;
  std::vector<std::string> losses_;
  Continuation then_;
};

/// A save that is under way may leave nothing to ask about.
void leave_view(Ui& ui, const char* leaving, const Continuation& then) {
  if (ui.controller.unsaved().empty()) return then(ui);
  after_writing(ui, false, [leaving, then](Ui& later) {
    std::vector<std::string> losses = later.controller.unsaved();
    if (losses.empty()) return then(later);
    later.dialog = std::make_unique<UnsavedDialog>(leaving, std::move(losses), then);
  });
}

}  // namespace

void quit(Ui& ui) {
  leave_view(ui, "Quitting",
             [](Ui& later) { after_writing(later, true, [](Ui& last) { last.services.close_window(); }); });
}

void open_files(Ui& ui, std::vector<FileRequest> files, bool as_overlays, bool remembered) {
  const OpenRequest request{
      .files = std::move(files), .as_overlays = as_overlays && !ui.view().empty(), .remembered = remembered};
  if (request.as_overlays) return ui.controller.open(request);
  leave_view(ui, "Opening another file", [request](Ui& later) { later.controller.open(request); });
}

void restore_view(Ui& ui) {
  leave_view(ui, "Restoring the earlier view", [](Ui& later) { later.recovery.restore(); });
}

void save_view(Ui& ui, bool under_new_name, const Continuation& then) {
  const auto save = [then](Ui& now, const std::filesystem::path& path) {
    now.controller.save_view(path);
    if (then) after_writing(now, false, then);
  };
  const std::filesystem::path& known = ui.workspace.view_path;
  if (!under_new_name && !known.empty()) return save(ui, known);
  const std::filesystem::path fresh = bare_name(ui.view().scene.layers.front().data->file.path) + ".view.json";
  ui.dialog = make_save_dialog(ui, {"Save the view", known.empty() ? fresh : known, {".json"}, save});
}

}  // namespace voxloupe
