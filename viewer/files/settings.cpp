#include "viewer/files/settings.hpp"

#include <cstdlib>

#include "core/io/save.hpp"
#include "viewer/files/file_members.hpp"
#include "viewer/files/reading.hpp"

namespace voxloupe {
namespace {

constexpr int kSettingsVersion = 1;
constexpr std::size_t kRecentFiles = 12;

struct StoredSettings {
  int version = kSettingsVersion;
  Settings settings;

  void members(Record& record) {
    record.number("version", version, {1, INT32_MAX});
    if (version > kSettingsVersion) return;
    record.vector("window_size", settings.window_size, {0, 32768});
    record.list("recent", settings.recent, file_members);
  }
};

std::filesystem::path settings_path() { return state_folder().empty() ? "" : state_folder() / "window.json"; }

/// Throws Error where the file is there but cannot be read.
StoredSettings stored_settings() {
  StoredSettings stored;
  if (std::error_code no; std::filesystem::exists(settings_path(), no)) {
    Record::read(read_small_file(settings_path()), [&](Record& record) { stored.members(record); });
  }
  return stored;
}

/// Returns its new name, which no earlier damaged file has.
std::filesystem::path set_aside(const std::filesystem::path& path) {
  for (int number = 1;; ++number) {
    std::filesystem::path aside = fmt::format("{}.damaged-{}", path.string(), number);
    if (std::filesystem::exists(aside)) continue;
    std::filesystem::rename(path, aside);
    return aside;
  }
}

}  // namespace

std::filesystem::path state_folder() {
  // The XDG specification has relative paths ignored.
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return std::filesystem::path(state) / "voxloupe";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return std::filesystem::path(home) / ".local/state/voxloupe";
  return {};
}

void create_state_folder() {
  // The names of scans often hold those of patients.
  if (create_directories(state_folder())) permissions(state_folder(), std::filesystem::perms::owner_all);
}

void Settings::add_recent(FileRequest file) {
  if (!Record::can_hold(file.path.string())) return;
  file.options.series.reset();  // so that the choice is offered again
  std::erase_if(recent, [&](const FileRequest& other) { return other.path == file.path; });
  recent.insert(recent.begin(), std::move(file));
  recent.resize(std::min(recent.size(), kRecentFiles));
}

Settings remembered() {
  try {
    return stored_settings().settings;
  } catch (const Error&) {
    return {};
  }
}

std::optional<std::string> set_damaged_settings_aside() {
  std::string problem;
  try {
    stored_settings();
    return std::nullopt;
  } catch (const Error& error) {
    problem = fmt::format("The settings in {} cannot be read: {}.", settings_path().string(), error.what());
  }
  try {
    return fmt::format("{} The file is kept as {}, and the list of recent files starts afresh.", problem,
                       set_aside(settings_path()).filename().string());
  } catch (const std::filesystem::filesystem_error&) {
    return problem + " Nothing is remembered until the file is mended or removed.";
  }
}

void remember(const std::function<void(Settings&)>& edit) {
  const std::filesystem::path path = settings_path();
  try {
    StoredSettings stored = stored_settings();
    if (path.empty() || stored.version > kSettingsVersion) return;
    edit(stored.settings);
    create_state_folder();
    save_text(path, Record::write([&](Record& record) { stored.members(record); }));
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace voxloupe
