#include "core/io/paths.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Removes the digits at the start of `text`, and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

}  // namespace

bool has_ending(const Path& path, std::string_view endings) {
  const std::string name = lower_case(path.filename().string());
  return std::ranges::any_of(split(endings), [&](std::string_view ending) { return name.ends_with(ending); });
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

std::vector<Path> files_in(const Path& folder) {
  std::vector<std::pair<std::string, Path>> named;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::error_code unreadable;
    const std::string name = lower_case(entry.path().filename().string());
    if (!name.starts_with('.') && entry.is_regular_file(unreadable)) named.emplace_back(name, entry.path());
  }
  std::ranges::sort(named);
  std::ranges::stable_sort(named, [](const auto& a, const auto& b) { return natural_less(a.first, b.first); });
  std::vector<Path> files(named.size());
  std::ranges::transform(named, files.begin(), [](const auto& file) { return file.second; });
  return files;
}

bool natural_less(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    if (is_digit(a[0]) && is_digit(b[0])) {
      const std::string_view first = take_number(a);
      const std::string_view second = take_number(b);
      if (first != second) return std::pair(first.size(), first) < std::pair(second.size(), second);
    } else if (a[0] != b[0]) {
      return a[0] < b[0];
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.size() < b.size();
}

std::optional<Path> find_beside(const Path& header, std::string_view name) {
  std::error_code missing;
  if (const Path exact = folder_of(header) / name; std::filesystem::exists(exact, missing)) return exact;
  std::string forward(name);
  std::ranges::replace(forward, '\\', '/');
  const Path wanted = folder_of(header) / forward;
  const std::string wanted_name = lower_case(wanted.filename().string());
  for (const auto& entry : std::filesystem::directory_iterator(wanted.parent_path(), missing)) {
    if (lower_case(entry.path().filename().string()) == wanted_name) return entry.path();
  }
  return std::nullopt;
}

}  // namespace voxloupe::io
