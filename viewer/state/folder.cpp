#include "viewer/state/folder.hpp"

#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "core/support/error.hpp"
#include "core/support/letters.hpp"

namespace voxloupe {

std::vector<FolderEntry> list_folder(const std::filesystem::path& folder) {
  std::vector<std::pair<std::string, FolderEntry>> keyed;
  try {
    for (const auto& found : std::filesystem::directory_iterator(folder)) {
      std::error_code unreadable;
      FolderEntry entry{found.path().filename().string(), found.is_directory(unreadable)};
      if (const std::uint64_t bytes = found.file_size(unreadable); !unreadable) entry.bytes = bytes;
      std::string key = (entry.is_folder ? "a" : "b") + lower_case(entry.name);
      keyed.emplace_back(std::move(key), std::move(entry));
    }
  } catch (const std::filesystem::filesystem_error& error) {
    fail("{}: {}", folder.string(), error.code().message());
  }
  std::ranges::sort(keyed, [](const auto& a, const auto& b) { return strverscmp(a.first.data(), b.first.data()) < 0; });
  std::vector<FolderEntry> entries;
  entries.reserve(keyed.size());
  for (auto& [key, entry] : keyed) entries.push_back(std::move(entry));
  return entries;
}

std::filesystem::path typed_path(const std::filesystem::path& folder, std::string_view typed) {
  const char* home = std::getenv("HOME");
  const bool at_home = home != nullptr && (typed == "~" || typed.starts_with("~/"));
  return (at_home ? std::filesystem::path(home + std::string(typed.substr(1))) : folder / typed).lexically_normal();
}

std::string completed_name(std::span<const FolderEntry> entries, const std::string& start) {
  std::optional<std::string> shared;
  for (const FolderEntry& entry : entries) {
    if (!entry.name.starts_with(start)) continue;
    const std::string name = entry.name + (entry.is_folder ? "/" : "");
    shared = shared ? std::string(name.begin(), std::ranges::mismatch(name, *shared).in1) : name;
    // Names may part in the middle of a UTF-8 character.
    while (!shared->empty() && (name[shared->size()] & 0xc0) == 0x80) shared->pop_back();
  }
  return shared.value_or(start);
}

bool name_holds(const std::string& name, const std::string& part) {
  return strcasestr(name.c_str(), part.c_str()) != nullptr;
}

bool name_ends_with(const std::string& name, const std::string& ending) {
  return name.size() >= ending.size() && strcasecmp(&name[name.size() - ending.size()], ending.c_str()) == 0;
}

std::string bare_name(const std::filesystem::path& path) {
  std::filesystem::path name = (path.has_filename() ? path : path.parent_path()).filename();
  if (name.extension() == ".gz") name = name.stem();
  const std::string stem = name.stem().string();
  return stem.starts_with("phantom:") || stem.starts_with("live:") ? stem.substr(stem.find(':') + 1) : stem;
}

std::string size_in_words(std::uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  double amount = double(bytes) / 1000;
  const char* prefix = "kMGTPE";
  for (; amount >= 999.5; ++prefix) amount /= 1000;
  return fmt::format("{:.{}f} {}B", amount, amount < 9.95 ? 1 : 0, *prefix);
}

}  // namespace voxloupe
