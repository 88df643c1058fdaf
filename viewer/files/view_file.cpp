#include "viewer/files/view_file.hpp"

#include "core/io/paths.hpp"
#include "core/io/stores/store.hpp"
#include "core/support/url.hpp"
#include "viewer/files/file_members.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/view_members.hpp"

namespace voxloupe {
namespace {

using std::filesystem::path;

/// Where the file really is, if it is reached through a link.
path real_folder(const path& file) { return std::filesystem::weakly_canonical(absolute(file)).parent_path(); }

SavedView parse_view(std::string_view text, const path& folder) {
  const auto resolve = [&](const path& stored) { return is_on_disk(stored) ? lasting_path(folder / stored) : stored; };
  SavedView saved;
  const auto unknown = Record::read(text, [&](Record& record) { view_members(record, saved, resolve); });
  if (!unknown.empty()) {
    const std::string more = unknown.size() > 1 ? fmt::format(", and so are {} more", unknown.size() - 1) : "";
    saved.warnings.push_back(fmt::format("{} is not known to this voxloupe, and is ignored{}.", unknown.front(), more));
  }
  return saved;
}

std::string view_text(SavedView saved, const MovePath& move, bool on_one_line) {
  std::string text = Record::write([&](Record& record) { view_members(record, saved, move); }, on_one_line);
  parse_view(text, "/");  // what would not open must not take the place of a file that does
  return text;
}

}  // namespace

SavedView saved_view_of(const Workspace& workspace) {
  const int selected = workspace.view.empty() ? 0 : int(workspace.selected_index());
  return {workspace.view, workspace.line_width, workspace.arrangement, selected};
}

void restore_window(Workspace& workspace, const SavedView& saved) {
  workspace.arrangement = saved.arrangement.value_or(workspace.arrangement);
  workspace.selected = saved.selected;
  workspace.line_width = saved.line_width;
}

bool is_inline_view(const path& argument) {
  return argument.string().starts_with('{') && argument.string().find("\":") != std::string::npos;
}

bool is_view(const path& argument) {
  if (is_inline_view(argument)) return true;
  return io::has_ending(argument, ".json") && !is_url(argument) && !io::is_metadata_name(argument.filename().native());
}

std::vector<path> addresses_in(const View& view) {
  std::vector<path> addresses;
  for (const Layer& layer : view.scene.layers) {
    for (const FileRequest& file : layer.data->files()) {
      if (is_url(file.path) && std::ranges::count(addresses, file.path) == 0) addresses.push_back(file.path);
    }
  }
  return addresses;
}

SavedView read_view(const path& argument) {
  const std::string name = view_name(argument);
  try {
    SavedView saved = is_inline_view(argument) ? parse_view(argument.string(), std::filesystem::current_path())
                                               : parse_view(read_small_file(argument), real_folder(argument));
    for (std::string& warning : saved.warnings) warning = fmt::format("{}: {}", name, warning);
    return saved;
  } catch (const std::runtime_error& error) {
    fail("{}: {}", name, error.what());
  }
}

std::string view_name(const path& argument) { return is_inline_view(argument) ? "the view" : argument.string(); }

std::string view_file_text(const path& file, const SavedView& saved) {
  try {
    const path folder = real_folder(file);
    const auto relative = [&](const path& held) { return held.is_absolute() ? held.lexically_relative(folder) : held; };
    for (const bool on_one_line : {false, true}) {
      if (std::string text = view_text(saved, relative, on_one_line); text.size() <= kMostViewBytes) return text;
    }
    fail(
        "it would be larger than {} MiB, the most that a view can be; remove some measurements, or open a shorter "
        "colour table",
        kMostViewBytes >> 20);
  } catch (const std::runtime_error& error) {
    fail("{}: the view cannot be saved: {}", file.string(), error.what());
  }
}

std::string inline_view(const SavedView& saved) { return view_text(saved, std::identity(), true); }

}  // namespace voxloupe
