#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace voxloupe {

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  std::uint64_t bytes = 0;
};

/// Folders first, and each kind with "2" before "10", in any letter case. Throws Error where it cannot be read.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder);

/// What was typed or pasted while `folder` shows, as an absolute path. "~" is the home folder.
std::filesystem::path typed_path(const std::filesystem::path& folder, std::string_view typed);

/// The longest beginning that the entries which begin with `start` share, with a slash after a lone folder.
std::string completed_name(std::span<const FolderEntry> entries, const std::string& start);

/// Whether `name` holds `part`, or ends with `ending`, in any letter case.
bool name_holds(const std::string& name, const std::string& part);
bool name_ends_with(const std::string& name, const std::string& ending);

/// "ct" for "scans/ct.nii.gz", and "head" for "phantom:head".
std::string bare_name(const std::filesystem::path& path);

/// Such as "1.5 MB".
std::string size_in_words(std::uint64_t bytes);

}  // namespace voxloupe
