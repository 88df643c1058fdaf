#pragma once

#include "viewer/state/folder.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {

inline bool ends_with_any(const std::string& name, const std::vector<std::string>& endings) {
  return std::ranges::any_of(endings, [&](const std::string& ending) { return name_ends_with(name, ending); });
}

/// What the dialogs to open and to save share: places, a folder's entries, and a field for a name or a path.
class FileBrowser {
 public:
  using Path = std::filesystem::path;

  struct Options {
    std::function<bool(const std::string&)> lists;  // whether a file of this name shows without "All files"
    bool for_opening = false;                       // recent files show, and typing narrows the list
    Path start;                                     // a name, with or without a folder; may be empty
  };

  FileBrowser(Ui& ui, Options options);

  /// Returns the file that was chosen by Enter, a double click, or a click on a recent one. Folders are entered,
  /// but for stores.
  std::optional<FileRequest> draw(Ui& ui);
  /// Does what Enter does.
  std::optional<FileRequest> submit();

  /// What the field names; with an empty field, the folder that shows.
  Path path() const;
  bool has_name() const { return !name_.empty(); }
  bool has_typed(const Path& text) const { return text.native() == name_; }
  /// Shows a sentence under the field, until the next edit.
  void show_error(std::string sentence);
  /// Gives the field the keyboard, and selects its text.
  void focus() { wants_focus_ = true; }

 private:
  void enter(const Path& folder);
  void narrow();
  void draw_folder_line(Ui& ui);
  std::optional<FileRequest> draw_places(Ui& ui);
  bool draw_entries(Ui& ui);
  bool draw_name(Ui& ui);
  static int on_key(ImGuiInputTextCallbackData* data);
  std::string completed(const std::string& typed) const;
  std::string stepped(int step);

  Options options_;
  std::vector<FileRequest> recent_;
  Path folder_;
  std::vector<FolderEntry> entries_;
  std::vector<FolderEntry> shown_;
  std::string name_;
  std::string file_name_;  // in saving, what the field goes back to on entering a folder
  std::string filter_;
  std::string error_;
  std::optional<int> scroll_to_;
  bool all_files_ = false;
  bool wants_focus_ = true;
};

}  // namespace voxloupe
