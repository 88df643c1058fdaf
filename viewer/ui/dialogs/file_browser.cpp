#include "viewer/ui/dialogs/file_browser.hpp"

#include <climits>
#include <cstring>

#include "core/support/url.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"

namespace voxloupe {
namespace {

constexpr const char* kFileIcon = "\uf016";
constexpr const char* kFolderIcon = "\uf07b";
constexpr const char* kHomeIcon = "\uf015";
constexpr const char* kRecentIcon = "\uf017";
constexpr const char* kUpIcon = "\uf062";

bool names_folder(const std::filesystem::path& path) {
  std::error_code no;
  return std::filesystem::is_directory(path, no);
}

std::filesystem::path working_folder() {
  std::error_code gone;
  const std::filesystem::path folder = std::filesystem::current_path(gone);
  return gone ? "/" : folder;
}

std::filesystem::path without_slash(const std::filesystem::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace

FileBrowser::FileBrowser(Ui& ui, Options options)
    : options_(std::move(options)), file_name_(options_.start.filename().string()) {
  if (options_.for_opening) recent_ = Controller::recent_files();
  for (const Path& folder : {options_.start.parent_path(), ui.workspace.last_folder, working_folder()}) {
    if (folder_.empty()) enter(folder);
  }
}

void FileBrowser::enter(const Path& folder) {
  try {
    entries_ = list_folder(folder);
  } catch (const Error& error) {
    return show_error(error.what());
  }
  folder_ = without_slash(folder);
  name_ = file_name_;
  filter_.clear();
  error_.clear();
  scroll_to_ = 0;
  narrow();
  focus();
}

void FileBrowser::narrow() {
  shown_.clear();
  for (const FolderEntry& entry : entries_) {
    const bool usual = !entry.name.starts_with('.') && (entry.is_folder || options_.lists(entry.name));
    if ((usual || all_files_) && name_holds(entry.name, filter_)) shown_.push_back(entry);
  }
}

FileBrowser::Path FileBrowser::path() const { return without_slash(typed_path(folder_, name_)); }

void FileBrowser::show_error(std::string sentence) {
  error_ = std::move(sentence);
  focus();
}

std::optional<FileRequest> FileBrowser::submit() {
  if (options_.for_opening && (name_.starts_with("phantom:") || is_url(name_))) return FileRequest{name_};
  std::error_code no;
  if (!filter_.empty() && shown_.size() == 1 && !std::filesystem::exists(path(), no)) name_ = shown_.front().name;
  // A slash after a store's name goes into it.
  const bool opens_whole = options_.for_opening && !name_.ends_with('/') && !name_.ends_with("..") && is_store(path());
  if (opens_whole || !names_folder(path())) return FileRequest{path()};
  enter(path());
  return std::nullopt;
}

void FileBrowser::draw_folder_line(Ui& ui) {
  if (icon_button(ui, "files.up", kUpIcon, {"The folder that holds this one"})) enter(folder_.parent_path());
  ImGui::SameLine();
  const float end = row_end() - px(80);
  ImGui::AlignTextToFramePadding();
  text(elided(folder_.string(), end - ImGui::GetCursorPosX() - px(12)));
  ui.texts["files.folder"] = folder_.string();
  ImGui::SameLine(end);
  if (checkbox(ui, "files.all", "All files", all_files_, {"Also list hidden files, and those of other kinds"})) {
    narrow();
    focus();
  }
}

std::optional<FileRequest> FileBrowser::draw_places(Ui& ui) {
  const auto place = [&](const char* id, const char* glyph, const char* label, const Path& folder) {
    if (list_row(ui, id, glyph, label, "", false, {folder.string()}) > 0) enter(folder);
  };
  place("files.home", kHomeIcon, "Home", typed_path(folder_, "~"));
  place("files.working", kFolderIcon, "Working folder", working_folder());
  if (recent_.empty()) return std::nullopt;
  ImGui::Dummy({px(2), px(4)});
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(8));
  text("Recent", color::kDim);
  std::optional<FileRequest> chosen;
  int index = 0;
  for (const FileRequest& file : recent_) {
    const std::string id = fmt::format("files.recent.{}", index++);
    const std::string label = without_slash(file.path).filename().string();
    ui.texts[id] = label;
    if (list_row(ui, id, kRecentIcon, label, "", false, {file.path.string()}) > 0) chosen = file;
  }
  return chosen;
}

bool FileBrowser::draw_entries(Ui& ui) {
  const float line = ImGui::GetFrameHeight();
  if (scroll_to_) {
    const float top = float(*scroll_to_) * line;
    const float lowest = std::min(top, top + line + px(8) - ImGui::GetWindowHeight());
    ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), lowest, top));
    scroll_to_.reset();
  }
  bool doubled = false;
  ImGuiListClipper clipper;
  clipper.Begin(int(shown_.size()), line);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const FolderEntry& entry = shown_[i];
      const int clicks = list_row(ui, "file." + entry.name, entry.is_folder ? kFolderIcon : kFileIcon, entry.name,
                                  entry.is_folder ? "" : size_in_words(entry.bytes), entry.name == name_);
      if (clicks == 0) continue;
      doubled = clicks == 2;
      name_ = entry.name;
      error_.clear();
      focus();
    }
  }
  if (filter_.empty() ? shown_.size() < entries_.size() || shown_.empty() : shown_.empty()) {
    const std::size_t others = entries_.size() - shown_.size();
    ImGui::SetCursorPos({px(12), ImGui::GetCursorPosY() + px(6)});
    text(!filter_.empty() ? "No name here holds that."
         : others == 0    ? "This folder is empty."
                          : fmt::format("{} more with All files", others),
         color::kDim);
  }
  return doubled;
}

std::string FileBrowser::completed(const std::string& typed) const {
  const std::size_t start = typed.rfind('/') + 1;
  const std::string folder = typed.substr(0, start);
  try {
    return folder + completed_name(list_folder(typed_path(folder_, folder)), typed.substr(start));
  } catch (const Error&) {
    return typed;
  }
}

std::string FileBrowser::stepped(int step) {
  if (shown_.empty()) return name_;
  const auto count = int(shown_.size());
  const auto current = int(std::ranges::find(shown_, name_, &FolderEntry::name) - shown_.begin());
  const int next = std::clamp(current == count && step > 0 ? 0 : current + step, 0, count - 1);
  scroll_to_ = next;
  name_ = shown_[next].name;
  return name_;
}

int FileBrowser::on_key(ImGuiInputTextCallbackData* data) {
  FileBrowser& browser = *static_cast<FileBrowser*>(data->UserData);
  const bool tab = data->EventFlag == ImGuiInputTextFlags_CallbackCompletion;
  const std::string name =
      tab ? browser.completed(unescaped(data->Buf)) : browser.stepped(data->EventKey == ImGuiKey_UpArrow ? -1 : 1);
  data->DeleteChars(0, data->BufTextLen);
  data->InsertChars(0, escaped(name).c_str());
  if (!tab) data->SelectAll();
  return 0;
}

bool FileBrowser::draw_name(Ui& ui) {
  row("Name");
  // Taking the keyboard during a click would end the click.
  if (wants_focus_ && !ImGui::IsAnyMouseDown()) {
    ImGui::SetKeyboardFocusHere();
    wants_focus_ = false;
  }
  std::string typed = escaped(name_);
  typed.resize(3 * std::size_t{PATH_MAX});  // a stand-in for one byte has three
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  // Before 1.88, ImGui keeps its undo records when on_key replaces the text, and would apply them past its end.
  const bool entered = ImGui::InputTextWithHint(
      "##files.name", options_.for_opening ? "A name, a path or an http(s) address" : "A name or a path", typed.data(),
      typed.size() + 1,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackCompletion |
          ImGuiInputTextFlags_CallbackHistory | ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_NoUndoRedo,
      on_key, this);
  describe(ui, "files.name", {"Tab completes a name, and the arrows go through the list"});
  typed.resize(std::strlen(typed.c_str()));
  // A field that a click has just left still holds its old text.
  if (typed != escaped(name_) && (ImGui::IsItemActive() || entered)) {
    name_ = unescaped(typed);
    error_.clear();
    const bool plain = name_.find_first_of("/~:") == std::string::npos && name_ != "..";
    if (options_.for_opening) filter_ = plain ? name_ : "";
    if (!options_.for_opening && plain) file_name_ = name_;
    narrow();
  }
  ui.texts["files.name"] = name_;
  return entered;
}

std::optional<FileRequest> FileBrowser::draw(Ui& ui) {
  draw_folder_line(ui);
  const double height = std::clamp(ImGui::GetIO().DisplaySize.y - px(250), px(80), px(400));
  begin_list("places", {px(200), height});
  std::optional<FileRequest> chosen = draw_places(ui);
  ImGui::EndChild();
  ImGui::SameLine();
  begin_list("entries", {0, height});
  const bool doubled = draw_entries(ui);
  ImGui::EndChild();
  ImGui::Spacing();
  if (draw_name(ui) || doubled) chosen = submit();
  // The line is kept free, so that nothing moves when there is something to say.
  wrapped_text(error_.empty() ? " " : error_, color::kError);
  ui.texts["files.complaint"] = error_;
  return chosen;
}

}  // namespace voxloupe
