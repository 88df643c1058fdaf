#include "core/support/failure.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_browser.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

class SaveDialog final : public Dialog {
 public:
  using Path = std::filesystem::path;

  SaveDialog(Ui& ui, SaveRequest request)
      : request_(std::move(request)),
        browser_(ui, {.lists = [this](const std::string& name) { return ends_with_any(name, request_.endings); },
                      .start = request_.name}) {}

  std::string title() const override { return request_.title; }
  double width() const override { return question_.empty() ? 780 : 460; }

  bool draw(Ui& ui) override {
    if (!question_.empty()) return ask(ui);
    std::optional<FileRequest> file = browser_.draw(ui);
    const std::optional<bool> answer = accept_or_cancel(ui, "Save", "Write the file", browser_.has_name());
    if (answer == false) return false;
    if (answer == true) file = browser_.submit();
    return !file || choose(ui, file->path);
  }

 private:
  // These three return whether the dialog stays.

  bool choose(Ui& ui, const Path& path) {
    path_ = path;
    if (!ends_with_any(path_.string(), request_.endings)) path_ += request_.endings.front();
    std::error_code no;
    if (!std::filesystem::is_directory(path_.parent_path(), no)) {
      browser_.show_error(fmt::format("There is no folder {}.", path_.parent_path().string()));
      return true;
    }
    std::vector<Path> existing = request_.files ? request_.files(path_) : std::vector{path_};
    std::erase_if(existing, [&](const Path& file) { return !std::filesystem::exists(file, no); });
    if (existing.empty()) return save(ui);
    const std::string first = existing.front().filename().string();
    question_ = existing.size() == 1
                    ? fmt::format("{} exists already. Replace it?", first)
                    : fmt::format("{} and {} more exist already. Replace them?", first, existing.size() - 1);
    return true;
  }

  bool ask(Ui& ui) {
    remark(icon::kWarning, color::kAccent, question_);
    ui.texts["files.question"] = question_;
    ImGui::Spacing();
    align_buttons(2, px(96));
    const bool back = button(ui, "files.back", "Back", {"Choose another name", "Esc"}, px(96)) || ui.take_key("Esc");
    ImGui::SameLine();
    // Not by Enter, which may still be held from the name.
    const bool replace =
        button(ui, "files.replace", "Replace", {"What is there now is lost", "R"}, px(96)) || ui.take_key("R");
    if (!back && !replace) return true;
    question_.clear();
    browser_.focus();
    return back || save(ui);
  }

  bool save(Ui& ui) {
    try {
      request_.save(ui, path_);
    } catch (const std::exception& error) {
      browser_.show_error(sentence_of(error));
      return true;
    }
    ui.workspace.last_folder = path_.parent_path();
    return false;
  }

  SaveRequest request_;
  FileBrowser browser_;
  Path path_;
  std::string question_;
};

}  // namespace

std::unique_ptr<Dialog> make_save_dialog(Ui& ui, SaveRequest request) {
  return std::make_unique<SaveDialog>(ui, std::move(request));
}

std::unique_ptr<Dialog> make_csv_dialog(Ui& ui, std::string title, const std::string& name, std::string csv) {
  const auto save = [csv = std::move(csv)](Ui& later, const std::filesystem::path& path) {
    later.controller.save_text(path, csv);
  };
  return make_save_dialog(ui, {std::move(title), name, {".csv"}, save});
}

}  // namespace voxloupe
