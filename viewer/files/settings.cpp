#include "viewer/files/settings.hpp"

#include <cstdlib>

#include "core/io/save.hpp"
#include "viewer/files/file_members.hpp"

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

/// Empty where the environment names neither a state folder nor a home.
std::filesystem::path settings_path() {
  // The XDG specification has relative paths ignored.
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return std::filesystem::path(state) / "voxloupe/window.json";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return std::filesystem::path(home) / ".local/state/voxloupe/window.json";
  return {};
}

StoredSettings stored_settings() {
  try {
    StoredSettings stored;
    Record::read(read_small_file(settings_path()), [&](Record& record) { stored.members(record); });
    return stored;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

void Settings::add_recent(FileRequest file) {
  if (!Record::can_hold(file.path.string())) return;
  file.options.series.reset();  // so that the choice is offered again
  std::erase_if(recent, [&](const FileRequest& other) { return other.path == file.path; });
  recent.insert(recent.begin(), std::move(file));
  recent.resize(std::min(recent.size(), kRecentFiles));
}

Settings remembered() { return stored_settings().settings; }

void remember(const std::function<void(Settings&)>& edit) {
  const std::filesystem::path path = settings_path();
  StoredSettings stored = stored_settings();
  if (path.empty() || stored.version > kSettingsVersion) return;
  edit(stored.settings);
  try {
    if (std::filesystem::create_directories(path.parent_path())) {
      // The names of scans often hold those of patients.
      std::filesystem::permissions(path.parent_path(), std::filesystem::perms::owner_all);
    }
    save_text(path, Record::write([&](Record& record) { stored.members(record); }));
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace voxloupe
